"""Trains a plain Hugging Face tagger, as a peer with none of disfl's own ideas.

disfl gold --corpus swda --split train --to bio -o train.bio
python -m benchmarks.hf_tagger train.bio -o tagger
disfl compare --systems joint,hf:tagger --corpus swda
"""

import argparse
import random
import time
from pathlib import Path

import torch
import transformers

from disfl.neural.train.torch_runtime import has_bf16

BATCH_SUBWORDS = 1200
LONGEST_WINDOW = 256
IGNORED = -100  # by the library's loss


def read_bio(path):
    """Each utterance's tokens and labels."""
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [([token for token, _ in pairs], [label for _, label in pairs]) for pairs in rows]


def encode(utterances, tokenizer, classes):
    """Only a token's first subword has a label. A long utterance is cut into windows."""
    windows = tokenizer(
        [tokens for tokens, _ in utterances],
        is_split_into_words=True,
        truncation=True,
        max_length=LONGEST_WINDOW,
        return_overflowing_tokens=True,
    )
    examples = []
    for row, utterance in enumerate(windows["overflow_to_sample_mapping"]):
        owners, labels = windows.word_ids(row), utterances[utterance][1]
        targets = [
            IGNORED if token in (None, previous) else classes[labels[token]]
            for previous, token in zip([None, *owners], owners, strict=False)
        ]
        examples.append({"input_ids": windows["input_ids"][row], "labels": targets})
    return examples


def epoch_of_batches(examples, rng):
    """Examples of like length share a batch, and the batches come in a random order."""
    batches = [[]]
    for example in sorted(examples, key=lambda each: (len(each["input_ids"]), rng.random())):
        if (len(batches[-1]) + 1) * len(example["input_ids"]) > BATCH_SUBWORDS:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def train(model, batches, collate, rate):
    optimizer = torch.optim.AdamW(model.parameters(), rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, len(batches) // 10, len(batches)
    )
    model.train()
    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        with torch.autocast(model.device.type, torch.bfloat16, enabled=has_bf16()):
            loss = model(**collate(batch).to(model.device)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0 or step == len(batches):
            seconds, mean = time.monotonic() - started, sum(losses) / len(losses)
            print(f"step {step} of {len(batches)}: loss {mean:.3f}, {seconds:.0f} s", flush=True)
            losses.clear()


def main():
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("files", nargs="+", type=Path, help="from 'disfl gold --to bio'")
    options.add_argument("-o", "--output", required=True, type=Path)
    options.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    options.add_argument("--epochs", type=int, default=3)
    options.add_argument("--rate", type=float, default=2e-4)
    options.add_argument("--steps", type=int, help="stop early, for a trial")
    options.add_argument("--seed", type=int, default=0)
    settings = options.parse_args()

    torch.manual_seed(settings.seed)
    rng = random.Random(settings.seed)
    utterances = [utterance for path in settings.files for utterance in read_bio(path)]
    names = sorted({label for _, labels in utterances for label in labels})
    classes = {name: index for index, name in enumerate(names)}
    tokenizer = transformers.AutoTokenizer.from_pretrained(settings.encoder, add_prefix_space=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        settings.encoder, id2label=dict(enumerate(names)), label2id=classes
    ).to("cuda" if torch.cuda.is_available() else "cpu")
    examples = encode(utterances, tokenizer, classes)
    batches = [batch for _ in range(settings.epochs) for batch in epoch_of_batches(examples, rng)]
    print(f"{len(examples):,} examples in {len(batches):,} steps", flush=True)
    collate = transformers.DataCollatorForTokenClassification(tokenizer)
    train(model, batches[: settings.steps], collate, settings.rate)
    # The positions beyond a window were never trained, so whoever runs the model must keep to it.
    tokenizer.model_max_length = LONGEST_WINDOW
    model.save_pretrained(settings.output)
    tokenizer.save_pretrained(settings.output)


if __name__ == "__main__":
    main()
