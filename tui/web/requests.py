"""Answers what one page asks of its seat.

A tap is run at most once. The page sends it again until it has an answer, and the seat remembers its answers.
Those of an earlier server are found in the history, where each tap's id is kept with its entry.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from engine.app.rate_limits import SeatLimits, TokenBucket
from engine.app.seat_client import SeatClient
from engine.base.errors import Refusal
from engine.base.lines import Span, Spans
from engine.log.replies import Job, Reply, Request
from engine.parsing.forms import FormMemory
from engine.views.trial import Trial
from tui.web import forms, html
from tui.web.macros import macros
from tui.web.messages import Message, Update
from tui.web.reading import Readings

T = TypeVar("T")

STALE_SECONDS = 20
MESSAGES = (120, 20)  # From one seat: at once, and in each second after that.
_ANSWERS_KEPT = 256  # More than a seat may run before a tap goes stale.


class SeatMemory:
    """What one seat's pages share, and what outlasts their connections."""

    def __init__(self) -> None:
        self._messages = TokenBucket(*MESSAGES)
        self.forms = FormMemory()
        self.answers: dict[str, Update] = {}

    async def pay(self, messages: int) -> None:
        """Wait until the seat's rate allows this many. Those who hang up meanwhile leave no debt."""
        try:
            await asyncio.sleep(self._messages.overdraw(messages))
        except asyncio.CancelledError:
            self._messages.give_back(messages)
            raise

    def remember(self, id: str, answer: Update) -> Update:
        self.answers[id] = answer
        if len(self.answers) > _ANSWERS_KEPT:
            del self.answers[next(iter(self.answers))]
        return answer


class Requests:
    """Runs one page's taps, and draws its forms, hints and odds."""

    def __init__(self, client: SeatClient, limits: SeatLimits, memory: SeatMemory) -> None:
        self._client, self._limits, self._memory = client, limits, memory
        self.readings = Readings(client, self._in_thread)

    def run(self, message: Message) -> tuple[Update, Reply | Job | None]:
        """Return the answer to a tap, and whatever it leaves to be read.

        This is not a coroutine, so no cut connection can come between changing the game and remembering that.
        """
        memory, done = self._memory, {"done": message.id}
        if message.id in memory.answers:
            return memory.answers[message.id], None
        entry = self._client.entry_of_tap(message.id)
        if entry:
            return done | _said(Reply(entry)), None
        try:
            if message.at < time.time() - STALE_SECONDS:
                raise Refusal("The connection was down. If the log does not show that, tap it again.")
            self._limits.admit()
        except Refusal as refusal:
            return done | {"refusal": str(refusal)}, None
        try:
            with self._playing(message.character):
                answer = self._submit(message)
            if answer == Request("quit", {}):
                return done | {"notice": "To leave, close this page. Everything is saved."}, None
            if isinstance(answer, Job):
                return done, answer
            reply = self._client.finish(answer)
        except Refusal as refusal:
            return memory.remember(message.id, done | {"refusal": str(refusal)}), None
        if reply.title and not reply.entry:
            return done, reply
        return memory.remember(message.id, done | _said(reply)), None

    async def reading(self, answer: Reply | Job) -> Update:
        """Return what a command has left to be read. A page comes with its title, so that it can be followed."""
        reply = await self._in_thread(lambda: self._client.finish(answer))
        if "page" in reply.details:
            title = reply.details["page"]
            return {"reading": await self.readings.page(title), "title": title}
        if reply.title:
            return {"reading": html.reply(reply)}
        return {"later": _said(reply)}

    async def form(self, message: Message) -> Update:
        """Return a form, with its outlook apart, so that the odds can follow a field that is being typed in."""
        client = self._client
        if message.notes:
            return {"form": {"id": message.id, **forms.notes_form(client, message)}}
        with self._playing(message.character):
            form = forms.form_for(client, message, self._memory.forms)
            cautions = client.cautions(form.line)
            missing = [field.name for field in form.fields if field.required and not field.value]
            trial = Trial()
            if not missing:
                trial = client.trial(form.line)
        is_untouched_sheet = message.setting and not any(field.spelling for field in form.fields[1:])
        if trial.refusal and not is_untouched_sheet:
            cautions.append(str(trial.refusal))
        odds: Sequence[Spans] = ()
        if trial.rolls:
            odds = await self.odds(form.line, message.character)
        elif missing and forms.is_of_roll(form):
            odds = [(Span(f"Give the {missing[0].replace('-', ' ')} to see the odds.", "dim"),)]
        outlook = macros("forms.html").outlook(form.line, odds, cautions)
        return {"form": {"id": message.id, "outlook": outlook, **forms.draw(form, message, trial)}}

    async def hint(self, message: Message) -> Update:
        with self._playing(message.character):
            hint = self._client.complete(message.line)
            has_odds = message.line.strip() and self._client.trial(message.line).rolls
        odds = await self.odds(message.line, message.character) if has_odds else ()
        return {"hint": html.hint(message.line, hint, odds)}

    async def odds(self, line: str, character: str = "") -> Sequence[Spans]:
        """Return the odds of a roll, or the reason that there are none."""
        try:
            with self._playing(character):
                odds = self._client.prepare_odds(line)
            return await self._in_thread(odds.line)
        except Refusal as refusal:
            return [(Span(str(refusal), "dim"),)]

    def _playing(self, character: str) -> AbstractContextManager[None]:
        """Act meanwhile for the character that the page showed, though the turn may have selected another."""
        if character:
            return self._client.playing(character)
        return nullcontext()

    def _submit(self, message: Message) -> Reply | Job | Request:
        client = self._client
        if message.turn and message.turn != html.turn_id(client, client.view()):
            raise Refusal("That turn is already over.")
        if message.line:
            return client.submit(message.line, message.id)
        if message.notes:
            text = message.values.get("text", "")
            client.write_notes(message.character, forms.notes_field(message), text, message.id)
            return Reply(client.entry_of_tap(message.id))
        form = forms.form_for(client, message, self._memory.forms)
        answer = client.submit(form.line, message.id)
        self._memory.forms.keep(form, forms.action_of(message))
        return answer

    async def _in_thread(self, work: Callable[[], T]) -> T:
        """Run work in the seat's one thread. Hanging up does not stop the thread, so it must not free its place."""
        await self._limits.one_job.acquire()
        working = asyncio.get_running_loop().run_in_executor(None, work)
        working.add_done_callback(lambda _: self._limits.one_job.release())
        return await asyncio.shield(working)


def _said(reply: Reply) -> Update:
    """Return what a page is told of a reply: the entry's text and whether that `revises` another, or a notice."""
    if reply.entry:
        return {"said": reply.printed, "revises": bool(reply.entry.revises)}
    return {"notice": reply.printed}
