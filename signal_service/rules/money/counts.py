"""Figures that count or weigh something, and so are no money."""

from signal_service.rules.money.passages import ABOUT_MONEY, DEALINGS, Sum, loose_weight
from signal_service.rules.money.things import hits_in, unexplained

# "Booked a room for 4" counts people.
_SMALLEST_PRICE_FOR = 10
_LARGEST_COUNT = 20
_LARGEST_PARTY = 30
_OLDEST = 100
# "The cab was 45 ffs".
_LONGEST_EXCLAMATION = 3
# Words with these endings are hardly things to count.
_NO_NOUN = ("ly", "ing")


def is_count(each: Sum) -> bool:
    """A figure that counts or numbers something, as the 2 of "2 x 38" does."""
    tokens = each.message.tokens
    counts = (at for hit in each.clause.of("counted")[:1] for at in range(hit.start, hit.end))
    if (
        (not each.value and each.at < len(tokens) - 2)
        or each.plays("count")
        or (each.plays("age") and each.value < _OLDEST)
        or each.at == next((at for at in counts if "small" in tokens[at].kinds), None)
    ):
        return True
    if (
        each.names("year")
        and not each.clause.has("money")
        and not each.plays("was", "for_item")
        and (loose_weight(each.message, each.own) or each.plays("attribute"))
    ):
        return True
    if each.plays("likely_count"):
        is_dealt_in = each.clause.has("money", "budget", *DEALINGS) or each.clause.has("counted")
        is_dealt_in |= each.plays("price_of_item") and each.value >= _SMALLEST_PRICE_FOR
        return not is_dealt_in or (each.value < _SMALLEST_PRICE_FOR and each.clause.has("item"))
    if each.value < _LARGEST_PARTY and each.clause.has("party") and not each.clause.has("money", "budget", *DEALINGS):
        return not (each.clause.has("item") or each.value % 1 or each.amount.per)
    return _counts_next_word(each)


def is_weight(each: Sum) -> bool:
    """ "Our 45-pound dog"."""
    return each.plays("weight") and "pound" in each.message.tokens[each.at].word


def _labels_line(each: Sum) -> bool:
    """A count takes a plural, so "17 uber" is a price, unless more of the name follows: "3 cruise ships"."""
    noun, after = each.message.tokens[each.at + 1 : each.at + 3]
    is_last = bool(after.kinds) or after.word == "and"
    return each.value > 1 and is_last and not noun.word.endswith("s")


def _counts_next_word(each: Sum) -> bool:
    """ "12 elk" and "3 cruise ships" are no money, though "paid 25 rupiahs" and "a 200 deposit" are."""
    message, after = each.message, range(each.at + 1, min(each.at + 2, each.clause.end))
    if not after or message.tokens[after.start].is_chinese or each.value % 1 or each.amount.per or each.plays("budget"):
        return False
    word = message.tokens[after.start].word
    is_unknown = bool(unexplained(message, after, *ABOUT_MONEY)) and not word.endswith(_NO_NOUN)
    is_item = bool(hits_in(message, [after], "item"))
    if any(hit.start == each.at for hit in each.clause.of("member")):
        return True
    if after.stop == each.clause.end and len(word) <= _LONGEST_EXCLAMATION and each.plays("was"):
        return not each.clause.has("item")
    if is_unknown and each.plays("attribute"):
        return True
    if each.value < _LARGEST_COUNT:
        return is_unknown or (is_item and not _labels_line(each))
    if word.endswith("s") and (is_unknown or is_item):
        return is_unknown or not each.clause.has("money", *DEALINGS)
    is_price = each.clause.has("item") and each.plays("was")
    return is_unknown and not (is_price or each.clause.has("money", "budget", *DEALINGS))
