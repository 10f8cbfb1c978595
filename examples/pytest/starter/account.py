class Account:
    def __init__(self):
        raise NotImplementedError
