from disfl.corpora.unlabelled import unlabelled_terms


def test_earnings_calls_keep_their_credit_though_a_few_have_no_number(data):
    assert "Rev" in unlabelled_terms(data / "earnings-verbatim.zip")
