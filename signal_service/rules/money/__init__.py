"""Decides what each amount is: the budget or a change to it, a price cap, an expense, or nothing of the trip's."""

from signal_service.reading import Reading
from signal_service.rules.money.afterthoughts import read_afterthought
from signal_service.rules.money.books import Books
from signal_service.rules.money.budgets import read_budget, read_budget_without_amount
from signal_service.rules.money.expenses import read_expense
from signal_service.rules.money.follow_ups import gather_follow_ups, read_follow_up
from signal_service.rules.money.passages import DEALINGS, Sum
from signal_service.rules.money.rates import read_rates
from signal_service.rules.money.relations import relate
from signal_service.rules.money.sums import gather_sums
from signal_service.rules.money.tallies import read_share_spent
from signal_service.rules.money.units import per_phrases
from tripgraph.likeness import Likeness


def read_money(reading: Reading) -> None:
    read_rates(reading)
    books, found = Books(reading), gather_sums(reading)
    if not found and read_share_spent(books):
        return
    sums = relate(reading, [each for each in found if _is_told(books, each)])
    follow_ups = [] if reading.has_signal("rewind") else list(gather_follow_ups(books, found))
    for passage in sorted([*sums, *follow_ups], key=lambda passage: passage.own.start):
        if isinstance(passage, Sum):
            _read_sum(books, passage, found)
        else:
            read_follow_up(books, passage)
    if not reading.has_signal("budget"):
        read_budget_without_amount(books)
    read_afterthought(books)
    if not reading.destinations:
        reading.expense_clauses -= {each.index for each in reading.message.clauses if each.has("place", "visit")}


def _is_told(books: Books, each: Sum) -> bool:
    """A question books nothing, but the one that opens a trip can name its budget: 北京3天2000元够吗."""
    clause = each.clause
    if each.plays("declined"):
        return False
    if clause.question and not clause.aside:
        is_opening = (
            (books.reading.tells_of_trip(clause) or not books.reading.places or each.has("as_budget"))
            and not books.budget
            and not each.is_for_item
        )
        return each.plays("filled_in") or (is_opening and (each.has("budget", "enough") or _is_sum_of_plan(each)))
    if clause.aside == "hearsay":
        is_ours = "expense" in books.reading.asked or (each.plays("left") and not each.has("theirs", "advice"))
        return (is_ours and each.loose <= 1) or _is_sellers_word(books, each) or _is_partys_word(each)
    # A budget that was given up still tells what the next amount is.
    return not clause.aside or (clause.has("mood", "former") and each.has("budget"))


def _is_partys_word(each: Sum) -> bool:
    """What fellow travellers say they can spend is the budget: "everyone said they can do 600 each"."""
    is_limit = each.says_itself("budget", "cap", "enough", "whole_trip") or each.plays("can_do", "set")
    is_advice = each.has("quote", "theirs", "advice") or each.clause.subject == "outsider" or each.is_for_item
    is_of_size = each.is_money or each.is_round
    return is_limit and is_of_size and not (is_advice or each.cues & DEALINGS or each.clause.question)


def _is_sum_of_plan(each: Sum) -> bool:
    is_sum = each.is_field or (each.is_money and each.names("length"))
    return is_sum and each.is_round and not each.has("quote", "priced", "opinion")


def _is_sellers_word(books: Books, each: Sum) -> bool:
    """What the other side says or does about our own booking is no hearsay: 司机说涨到2000了."""
    is_news = each.has("paid", "final", "unpaid", "owed", "refund", "cancel") or each.plays("raise_to")
    if each.has("theirs") or not is_news:
        return False
    gives_terms = (each.has("unpaid") and not each.has("quote")) or (each.has("owed") and not each.says_itself("owed"))
    gives_back = each.says_itself("refund") and books.paid
    return bool(each.has("ours") or gives_terms or gives_back or books.named(each, books.pending, Likeness.RELATED))


def _read_sum(books: Books, each: Sum, found: list[Sum]) -> None:
    reading = books.reading
    before = len(reading.signals)
    if not read_budget(books, each):
        read_expense(books, each)
    if len(reading.signals) > before:
        reading.claimed.update(other.at for other in found if any(other.at in part for part in each.reach))
        if reading.state.people > 1 or len(reading.message.of("member")) > 1:
            # Beside other people, 一个人 says "each" and not "alone".
            reading.claimed.update(at for hit in per_phrases(each) for at in range(hit.start, hit.end))
