"""Learning which phrases are terms and names from judgements, and scoring term lists."""
