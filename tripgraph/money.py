"""Exact amounts: the currencies that are known, and how an amount is rounded, stored and shown."""

from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

# ISO 4217 codes, by the number of decimals that prices are given to.
_WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"
_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND"
_HUNDREDTHS = """
    AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CNY COP CRC CUP
    CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS
    KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD
    PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TOP TRY
    TTD TWD TZS UAH USD UYU UZS VES WST XCD XCG YER ZAR ZMW ZWG
"""
_STEPS = {
    code: Decimal(step)
    for step, codes in (("1", _WHOLE), ("0.01", _HUNDREDTHS), ("0.001", _THOUSANDTHS))
    for code in codes.split()
}

CURRENCIES = frozenset(_STEPS)

_SIGNS = {
    "USD": "$", "EUR": "€", "GBP": "£", "CNY": "CN¥", "JPY": "JP¥", "KRW": "₩", "INR": "₹", "AUD": "A$", "CAD": "CA$",
    "HKD": "HK$", "NZD": "NZ$", "SGD": "S$", "TWD": "NT$", "MXN": "MX$", "BRL": "R$",
}  # fmt: skip
_CHINESE_NAMES = {
    "CNY": "元", "USD": "美元", "EUR": "欧元", "GBP": "英镑", "JPY": "日元", "KRW": "韩元", "HKD": "港币",
    "MOP": "澳门元", "TWD": "新台币", "AUD": "澳元", "CAD": "加元", "NZD": "新西兰元", "SGD": "新加坡元", "THB": "泰铢",
    "MYR": "林吉特", "VND": "越南盾", "IDR": "印尼盾", "PHP": "菲律宾比索", "INR": "印度卢比", "CHF": "瑞士法郎",
    "RUB": "卢布", "TRY": "土耳其里拉", "AED": "阿联酋迪拉姆", "EGP": "埃及镑", "MXN": "墨西哥比索", "ZAR": "南非兰特",
}  # fmt: skip


def decimal_text(amount: Decimal) -> str:
    """The plain form in which amounts are stored: no exponent, no trailing zeros, no minus on zero."""
    if not amount:
        return "0"
    text = f"{amount:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def round_money(amount: Decimal, currency: str) -> Decimal:
    """Rounds half up to the currency's smallest unit."""
    return amount.quantize(_STEPS.get(currency, _STEPS["USD"]), ROUND_HALF_UP)


@lru_cache(maxsize=1024)
def format_money(amount: str | Decimal, currency: str, language: str) -> str:
    """An amount for display: "$1,240.50", "2,400 THB", "1,380元". Whole amounts show no decimals."""
    value = round_money(Decimal(amount), currency)
    digits = f"{abs(value):,.0f}" if value == value.to_integral_value() else f"{abs(value):,f}"
    minus = "-" if value < 0 else ""
    if language == "zh" and currency in _CHINESE_NAMES:
        return f"{minus}{digits}{_CHINESE_NAMES[currency]}"
    if language != "zh" and currency in _SIGNS:
        return f"{minus}{_SIGNS[currency]}{digits}"
    return f"{minus}{digits} {currency}"


def currency_name(currency: str, language: str) -> str:
    """A currency on its own: its code in English, and in Chinese its usual name where it has one."""
    if language != "zh":
        return currency
    return "人民币" if currency == "CNY" else _CHINESE_NAMES.get(currency, currency)
