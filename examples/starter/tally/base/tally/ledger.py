class Ledger:
    def __init__(self, entries=()):
        self.entries = []
        for entry in entries:
            self.add(entry)

    def add(self, entry):
        """Keeps the entries in order of their days."""
        self.entries.append(entry)
        self.entries.sort(key=lambda each: each.day)

    def balance(self):
        return sum(entry.amount for entry in self.entries)

    def between(self, first, last):
        """The entries from the day `first` to the day `last`."""
        return [entry for entry in self.entries if first <= entry.day < last]

    def tagged(self, name):
        return [entry for entry in self.entries if name in entry.tags]
