"""The present moment and the calendar, as the file holds them, and how commands read and tell of time."""

from collections.abc import Mapping, Sequence

from engine.api.kinds import Number, Text
from engine.base import limits
from engine.base.errors import Refusal
from engine.base.text import fold
from engine.model import calendar
from engine.model.calendar import NOW, Calendar, calendar_of, is_real, now_in
from engine.model.campaign import Tree
from engine.model.moments import read_moment, spell_moment
from engine.model.seats import EVERYONE
from engine.runtime.draft import Draft
from engine.storage.campaign.faults import Keys, table_at
from engine.storage.campaign.records import ReadingContext, RecordKind, one_value

FAMILY = "Time"
_MONTH_LENGTH = Number(1, limits.DAYS)


def stored_moment(value: object) -> str:
    """Read a moment of the file, and spell it as it is stored."""
    return spell_moment(read_moment(Text().read(value)))


def _later(base: str | None, one: str | None, other: str | None) -> str | None:
    """Merge two machines' time: to the later moment."""
    return max(filter(None, (one, other)), key=read_moment, default=None)


def _check_only_now(records: Mapping[str, str], context: ReadingContext) -> None:
    for name in records:
        if name != NOW:
            context.faults.error(
                f"{calendar.TIME}.{name}", 'This has only one key, as in: now = "day 4, 11:30"'
            )


TIME: RecordKind[str] = RecordKind(
    calendar.TIME,
    "time",
    one_value(stored_moment),
    family=FAMILY,
    check=_check_only_now,
    audience=lambda now: EVERYONE,
    merges={"": _later},
    one_per_name=True,
    shown=False,
    found=False,
)


class _CalendarKind(RecordKind[object]):
    """The calendar. Its records are its keys, which make sense only together."""

    def read_all(self, value: object, where: str, context: ReadingContext) -> dict[str, object]:
        faults = context.faults
        keys = Keys(value, where, ("name", "months", "weekdays", "start"), faults)
        read = {
            "name": keys.get("name", Text().read),
            "months": _read_months(keys, context),
            "weekdays": keys.get("weekdays", _read_weekdays),
            "start": keys.get("start", lambda start: Text().read(str(start))),
        }
        table = {key: value for key, value in read.items() if value} | keys.extra
        if faults.first_error or not table:
            return table
        if read["months"] or read["weekdays"] or is_real(table):
            faults.read(keys.at("start"), Calendar, table)
        else:
            faults.error(where, 'A calendar has months, weekdays, or name = "gregorian".')
        return table


def _read_months(keys: Keys, context: ReadingContext) -> list[Tree]:
    """Read `{ Thaw = 30 }`. They are held as a list, which the file may have too, since their order counts."""
    faults, where = context.faults, keys.at("months")
    written = keys.values.get("months", {})
    if isinstance(written, list):
        if not all(isinstance(month, Mapping) and month.keys() == {"name", "days"} for month in written):
            faults.error(where, "Give each month its length, as in: months = { Thaw = 30, Sowing = 31 }")
            return []
        pairs = [(month["name"], month["days"]) for month in written]
    else:
        pairs = list(table_at(written, where, faults).items())
    names = faults.read(where, _distinct_names, [name for name, _ in pairs]) or []
    lengths = [faults.read(f"{where}.{name}", _MONTH_LENGTH.read, days) for name, days in pairs]
    return [{"name": name, "days": days} for name, days in zip(names, lengths, strict=False)]


def _read_weekdays(value: object) -> list[str]:
    if not isinstance(value, list):
        raise Refusal('This should be a list, such as ["Oak", "Ash", "Elm"].')
    return _distinct_names(value)


def _distinct_names(values: Sequence[object]) -> list[str]:
    names = [Text().read(value) for value in values]
    if len(set(map(fold, names))) < len(names):
        raise Refusal("Two of these have the same name.")
    return names


CALENDAR = _CalendarKind(
    calendar.CALENDAR,
    "calendar",
    one_value(lambda value: value),
    family=FAMILY,
    audience=lambda value: EVERYONE,
    one_per_name=True,
    shown=False,
    found=False,
)


def set_now(draft: Draft, moment: int) -> None:
    """Make this the present moment. Nothing that is due by then happens."""
    draft.put_record(TIME, NOW, spell_moment(moment))


def keep_time(draft: Draft) -> int:
    """Return the present moment. A campaign that kept no time does so from now on."""
    now = now_in(draft.campaign)
    set_now(draft, now)
    return now


def date_text(draft: Draft, moment: int) -> str:
    """Name a moment by the campaign's calendar."""
    return calendar_of(draft.campaign).date(moment).text
