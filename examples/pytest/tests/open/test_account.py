import pytest
from account import Account


@pytest.mark.parametrize("amount", [5, 1000])
def test_deposit(amount):
    account = Account()
    account.deposit(amount)
    assert account.balance == amount


def test_withdraw():
    account = Account()
    account.deposit(5)
    account.withdraw(2)
    assert account.balance == 3
