import pytest
from account import Account


def test_overdraft():
    with pytest.raises(ValueError):
        Account().withdraw(1)
