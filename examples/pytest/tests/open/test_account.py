from account import Account


def test_deposit():
    account = Account()
    account.deposit(5)
    assert account.balance == 5


def test_withdraw():
    account = Account()
    account.deposit(5)
    account.withdraw(2)
    assert account.balance == 3
