"""A forecast as a job: runs until the figures are sure enough, with those so far on show meanwhile."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic

from engine.base.errors import Refusal
from engine.commands.forecasting.playthrough import Sandbox, Stopped
from engine.commands.forecasting.report import TITLE, command_report, fight_report
from engine.commands.forecasting.runs import Fights, play_command
from engine.commands.forecasting.tally import RunResult, RunTally
from engine.log.replies import Job, Progress, Reply
from engine.model.campaign import Character
from engine.parsing.dispatch import interpret
from engine.runtime.draft import Draft
from engine.runtime.words import Phrase

# Without a number of runs, a forecast stops at this margin or after this long.
MARGIN = 0.03
SECONDS = 10.0
_SECONDS_BETWEEN_REPORTS = 0.3


def fight_job(draft: Draft, runs: int | None, encounter: str | None, left_out: Sequence[Character]) -> Job:
    """Return the job that forecasts the fight, from the campaign as the draft has it."""
    sandbox = Sandbox(draft)
    fights = Fights(sandbox, draft.campaign, encounter, left_out)
    report = partial(fight_report, moves=fights.policy.moves, hit_points_decide=draft.ruleset.down is None)
    return _Forecast(sandbox, runs, fights.play, report).job


def command_job(draft: Draft, runs: int | None, phrase: Phrase) -> Job:
    """Return the job that forecasts one command, or refuse a line that cannot be read."""
    interpret(draft.scratch(draft.selected), phrase)
    sandbox = Sandbox(draft)
    play = partial(play_command, sandbox, draft.campaign, draft.selected, phrase)
    return _Forecast(sandbox, runs, play, partial(command_report, line=str(phrase))).job


class _Forecast:
    """The loop of runs. Another thread reads only `_so_far`, which is replaced whole."""

    def __init__(
        self,
        sandbox: Sandbox,
        runs: int | None,
        play: Callable[[], RunResult],
        report: Callable[[RunTally], Reply],
    ) -> None:
        self._sandbox, self._runs = sandbox, runs
        self._play, self._report = play, report
        self._tally = RunTally()
        self._done = 0.0
        self._so_far: Reply | None = None

    @property
    def job(self) -> Job:
        return Job(TITLE, self._work, lambda: self._so_far)

    def _work(self, progress: Progress) -> Reply:
        self._sandbox.pause = lambda: progress(self._done)
        start = next_report = monotonic()
        while self._done < 1:
            try:
                self._tally.add(self._play())
            except Stopped as stop:
                raise Refusal(str(stop.__cause__)) from None
            now = monotonic()
            self._done = self._share_done(now - start)
            if now >= next_report:
                self._so_far = self._report(self._tally)
                next_report = now + _SECONDS_BETWEEN_REPORTS
        return self._report(self._tally)

    def _share_done(self, seconds: float) -> float:
        """Return how much of the work is done. To halve a margin takes four times the runs."""
        if self._runs:
            return self._tally.runs / self._runs
        return max(seconds / SECONDS, (MARGIN / self._tally.margin) ** 2)
