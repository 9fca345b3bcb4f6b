async def fetch_rates(currencies, fetch):
    """The exchange rate of each currency, in the order given. `await fetch(currency)` asks the bank for one."""
    rates = {}
    for currency in currencies:
        rates[currency] = await fetch(currency)
    return rates
