class Entry:
    """One payment, in or out."""

    def __init__(self, day, payee, amount, category="other", tags=[]):
        self.day = day
        self.payee = payee
        self.amount = amount
        self.category = category
        self.tags = tags

    def tag(self, name):
        if name not in self.tags:
            self.tags.append(name)

    def __repr__(self):
        return f"Entry({self.day}, {self.payee!r}, {self.amount})"
