"""What the tests share: the table as parameters, operands, comparisons and references."""
