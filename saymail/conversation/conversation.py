"""The one conversation that the websocket, REST and the command line are shells over."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from time import perf_counter
from typing import NamedTuple

from mail.index.meanings import Meanings
from saymail.conversation.buttons import Button, task_of_button
from saymail.conversation.dispatch import (
    Dispatched,
    carry_out,
    dispatch,
    planned,
    with_provider_results,
)
from saymail.conversation.echo import without_confirming_words
from saymail.conversation.executor import Overtaken
from saymail.conversation.following import Following
from saymail.conversation.handsfree.overheard import TIME_TO_ANSWER, Appraisal, appraise
from saymail.conversation.hearing import Hints, hints
from saymail.conversation.history import History, RetryKey
from saymail.conversation.joining import joined
from saymail.conversation.marking_read import mark_read
from saymail.conversation.memos import unattended
from saymail.conversation.news import due_notices, failed_sends, has_news, stopped_by
from saymail.conversation.objections import Approve
from saymail.conversation.plugin_views import StoredNotes
from saymail.conversation.queued import with_what_was_dropped
from saymail.conversation.routing import tasks_for
from saymail.conversation.tasks import Task
from saymail.conversation.utterances import Utterance, requests_in
from saymail.conversation.waiting import with_pointer_to_next
from saymail.conversation.whereabouts import whereabouts
from saymail.core import hooks
from saymail.core.actions.drafts import Confirm
from saymail.core.cards import Card, Outcome, Turn
from saymail.core.cards.drafts import draft_card
from saymail.core.command import Command
from saymail.core.cut_short import answered, cut_short, uncut
from saymail.core.plan import Context, Mode, Origin, Plan
from saymail.core.services import Services
from saymail.core.state import Mention, Ref, State
from saymail.core.steps import RunPlugin, Step
from saymail.core.wording import say_status
from saymail.features.answers.commands import AskMail
from saymail.features.drafts.readback import ref
from saymail.store.choices import Choices
from saymail.store.schema import new_id
from saymail.understanding.interpreter import Interpreter
from saymail.understanding.parsed import Parsed

Keep = Callable[[Turn | Outcome], None]
"""Stores what is about to be said, in the transaction that makes it true."""

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_STAYS_IN_MIND = timedelta(minutes=15)
_AT_EASE = ("control.thanks", "control.done")
_STAYS_PREPARED = timedelta(seconds=4)


class _Keeping(NamedTuple):
    heard: str
    warnings: Sequence[str]
    retry: RetryKey | None
    keep: Keep | None


class _Stored(NamedTuple):
    turn: Turn
    plan: Plan
    done: list[Dispatched]
    waiting: list[Task]


@dataclass(frozen=True)
class _Prepared:
    utterance: Utterance
    state: State
    at: datetime
    heard: str
    task: Task
    plan: Plan

    def holds_for(self, utterance: Utterance, state: State, now: datetime) -> bool:
        return (utterance, state) == (
            self.utterance,
            self.state,
        ) and now - self.at < _STAYS_PREPARED


class Conversation:
    """Not thread-safe: a surface makes one call at a time."""

    def __init__(
        self,
        services: Services,
        interpreter: Interpreter,
        zone: tzinfo,
        mode: Mode = "push_to_talk",
        resume: str | None = None,
    ) -> None:
        services.office.outbox.return_overdue()  # a command may be the first thing to run in days
        self._services = services
        self._office = services.office
        self._interpreter = interpreter
        self._zone = zone
        self._mode = mode
        self._history = History(services.office.store)
        self._turn_id = resume
        self._last_spoke_at = self._history.time_of(resume) if resume else _LONG_AGO
        self._state = self._history.state_after(resume) if resume else State()
        self._spoken_id = resume
        self._prepared: _Prepared | None = None
        self.steps: Sequence[hooks.Step] = ()
        """Of the last turn."""
        self.following = Following(services, self._context().draft)

    @property
    def awaits_news(self) -> bool:
        """Whether a send or research is about to end."""
        return bool(self.following.sends or self.following.incomplete)

    @property
    def awaits_approval(self) -> bool:
        """Whether something was asked about a send, which confirming again answers."""
        return self._state.approval is not None

    @property
    def awaits_dictation(self) -> bool:
        """Whether the last turn asked for a message's words, or invited the user to speak."""
        return bool(self._state.job or self._state.listens)

    def understand(self, text: str) -> list[Parsed]:
        """What the words ask for, doing nothing about it."""
        return requests_in(Utterance(text), self._context(), self._interpreter)[1]

    def warm(self) -> None:
        """Plans a few turns and drops them, so that the first real one finds everything loaded."""
        context = replace(self._context(), model=None)
        Meanings(context.store).warm()
        for words in ("What needs my attention?", "Any new mail?", "Tell myself it is done"):
            planned(context, self._tasks(Utterance(words), context)[1][0])

    def hints(self, heard: str) -> Hints:
        """The user's own terms and contacts that a first transcript may have missed."""
        context = replace(self._context(), model=None)
        return hints(
            context, heard, requests_in(Utterance(heard), context, self._interpreter)[1][0]
        )

    def appraise(self, heard: str, wake_phrase: str | None, speaking: bool) -> Appraisal:
        """Of words from an open microphone. `speaking` is whether they came over Saymail's."""
        quiet_for = timedelta() if speaking else self._office.clock() - self._last_spoke_at
        context = replace(self._context(), model=None)  # what is overheard stays on the machine
        wake_phrase = context.preferences.wake_phrase if wake_phrase is None else wake_phrase
        return appraise(heard, context, self._interpreter, wake_phrase, quiet_for)

    def prepare(self, utterance: Utterance) -> str:
        """Plans the answer to words that may yet go on, and gives its speech. Nothing is stored."""
        context = self._context()
        if context.model or utterance.recorded:  # planning would fetch
            return ""
        heard, (task, *rest) = self._tasks(utterance, context)
        if rest or isinstance(task.command, RunPlugin | Approve):  # a plugin's code may do anything
            return ""
        plan = planned(context, task)
        if not any(isinstance(action, Confirm) for action in plan.actions):  # it starts a timer
            self._prepared = _Prepared(utterance, self._state, context.now, heard, task, plan)
        return plan.speech

    def say(
        self, utterance: Utterance, retry: RetryKey | None = None, keep: Keep | None = None
    ) -> Turn:
        ready, self._prepared, context = self._prepared, None, self._context()
        if ready and ready.holds_for(utterance, self._state, context.now):
            keeping = _Keeping(ready.heard, utterance.warnings, retry, keep)
            return self._take_turn(context, [ready.task], keeping, ready.plan)
        began = perf_counter()
        heard, tasks = self._tasks(utterance, context)
        understanding = hooks.Step("understand", perf_counter() - began)
        keeping = _Keeping(heard, utterance.warnings, retry, keep)
        return self._take_turn(context, tasks, keeping, before=[understanding])

    def do(self, command: Command, origin: Origin | None = None) -> Turn:
        """A turn from a command that needs no understanding."""
        context, origin = self._context(), origin or Origin()
        tasks = tasks_for([Parsed(command, "", origin.sure, origin.exact)], context, origin)
        return self._take_turn(context, tasks, _Keeping("", (), None, None))

    def press(
        self,
        button: Button,
        card: Ref,
        subject: str | None = None,
        body: str | None = None,
        retry: RetryKey | None = None,
        keep: Keep | None = None,
        file: str = "",
    ) -> Turn:
        task = task_of_button(button, card, subject, body, file)
        return self._take_turn(self._context(), [task], _Keeping("", (), retry, keep))

    def stop_held_mail(self) -> list[Turn]:
        """Undoes what was confirmed here and has not gone yet."""
        held = self._office.drafts.with_status("held")
        return [self.press("undo", ref(d)) for d in held if d.id in self.following.sends]

    def earlier_answer(self, retry: RetryKey) -> Turn | None:
        return self._history.earlier_answer(retry)

    def turn_delivered(self, turn_id: str) -> None:
        """The user has had all of this turn. A report about an older one counts for nothing."""
        if turn_id == self._spoken_id:
            self._state, self._last_spoke_at = uncut(self._state), self._office.clock()
        if turn_id != self._turn_id:
            return
        for name, value in self._state.once_heard.items():
            Choices(self._office.store).set(name, value)
        if self._state.reads_mail and not self._state.cut:
            mark_read(self._services, self._context(), self._state.reads_mail)
        if self._state.reads_draft and self._state.draft:
            self.card_shown(self._state.draft)

    def cut_short(self, unheard: Mapping[str, str]) -> None:
        """The speech that the user has not had, by the id of its turn or announcement."""
        if self._spoken_id and self._spoken_id in unheard:
            self._state = cut_short(self._state, unheard[self._spoken_id])

    def whereabouts(self) -> str | None:
        """None if the last turn is too long ago for the user to be waiting."""
        is_recent = self._office.clock() - self._last_spoke_at < _STAYS_IN_MIND
        return whereabouts(self._context()) if is_recent else None

    def card_shown(self, card: Ref) -> None:
        if self._turn_id and card == self._state.draft:
            self._state = replace(
                uncut(self._state), presented=card, presented_at=self._office.clock()
            )
            self._history.update(self._turn_id, self._state)

    def message_opened(self, message_id: str) -> None:
        """The user has opened a message's card, so that is what "this one" means."""
        if self._turn_id and (message := self._office.mailbox.get(message_id)):
            self._state = replace(uncut(self._state), focus=Mention.of(message), shown="mail")
            self._history.update(self._turn_id, self._state)

    def outcomes(self, keep: Keep | None = None) -> list[Outcome]:
        """How the sends confirmed here have ended, each reported once."""
        ended = []
        for draft in self.following.ended_sends():
            card = draft_card(draft, self._services.researcher)
            ended.append(Outcome(id=new_id(), speech=say_status(draft, self._now()), cards=[card]))
            with self._office.store.transaction():
                self._office.outbox.mark_reported(draft)
                if keep:
                    keep(ended[-1])
        return ended

    def announcement(self, keep: Keep | None = None) -> Outcome | None:
        """For a surface that can speak between turns. An open question gets time for its answer."""
        state, office = self._state, self._office
        asks = state.offers_send or state.offers_more or state.job or state.pending
        is_asking = (
            asks or state.listens
        ) and office.clock() - self._last_spoke_at < TIME_TO_ANSWER
        if is_asking or (state.on_hold and self._mode == "hands_free") or not has_news(office):
            return None
        with office.store.transaction():
            context = self._context()
            failed, news = failed_sends(office, context), due_notices(context)
            self.following.sends -= {draft.id for draft, _ in failed}
            if not (speech := " ".join([*(line for _, line in failed), *news.lines])):
                return None
            # Whatever is said next is no longer an answer to the last turn.
            about = news.about or stopped_by(context, [draft for draft, _ in failed])
            pending = state.pending if state.job else None
            queued = state.queued if state.job else ()
            state = replace(state.carried_over(), job=state.job, pending=pending, queued=queued)
            state = replace(state, focus=about, shown="mail") if about else state
            self._state = without_confirming_words(replace(state, speech=speech))
            if self._turn_id:
                self._history.update(self._turn_id, self._state)
            cards = [draft_card(draft, self._services.researcher) for draft, _ in failed]
            told = Outcome(id=new_id(), speech=speech, cards=cards)
            if keep:
                keep(told)
        self._spoken_id, self._last_spoke_at = told.id, office.clock()
        return told

    def _tasks(self, utterance: Utterance, context: Context) -> tuple[str, list[Task]]:
        heard, requests = requests_in(utterance, context, self._interpreter)
        origin = Origin(
            whole=utterance.whole and not utterance.late,  # what was kept is no fresh word
            recorded=utterance.recorded,
            late=utterance.late,
            to=utterance.to,
        )
        return heard, tasks_for(requests, context, origin)

    def _take_turn(
        self,
        context: Context,
        tasks: list[Task],
        keeping: _Keeping,
        plan: Plan | None = None,
        before: Sequence[hooks.Step] = (),
    ) -> Turn:
        services, store, (task, *rest) = self._services, self._office.store, tasks

        def first(context: Context, plan: Plan | None) -> Dispatched:
            if task.origin.late:
                plan = unattended(context, keeping.heard, plan or planned(context, task))
            return dispatch(services, context, task, plan)

        if rest:  # they are planned under the lock, where no model may load
            services.composer.load()
        if any(one.otherwise or isinstance(one.command, AskMail) for one in rest):
            services.readers()
        try:
            stored = self._commit(context, first(context, plan), rest, keeping)
        except Overtaken:
            with store.transaction():  # under the lock, nothing can overtake it again
                context = replace(self._context(), model=None)  # nor may it wait
                stored = self._commit(context, first(context, None), rest, keeping)
        if isinstance(stored, Turn):
            return stored
        turn, final = stored.turn, self._with_results(context, stored)
        self.steps = [*before, *(step for one in stored.done for step in one.run.steps)]
        added = [card for one in stored.done for card in one.run.cards()]
        final = final.model_copy(update={"cards": [*final.cards, *added]})
        if final != turn:
            with store.transaction():
                self._history.update(turn.id, self._state, final)
                if keeping.keep:
                    keeping.keep(final)
        said, notes = (final.heard, final.intent, final.speech), StoredNotes(store)
        services.hooks.completed(hooks.Turn(context.user, *said, tuple(self.steps), notes))
        return final

    def _with_results(self, context: Context, stored: _Stored) -> Turn:
        turn, done = stored.turn, stored.done
        plans = with_provider_results(self._services, self._context(), done)
        if all(plan is one.plan for plan, one in zip(plans, done, strict=True)):
            return turn
        final = self._joined(context, done, plans, stored.waiting)
        self._state = replace(_state_after(final), reads_mail=stored.plan.state.reads_mail)
        self._history.update(turn.id, self._state)
        speech = turn.speech.removesuffix(stored.plan.speech) + final.speech
        return turn.model_copy(update={"speech": speech, "cards": self._cards(final)})

    def _joined(
        self, context: Context, done: list[Dispatched], plans: list[Plan], waiting: list[Task]
    ) -> Plan:
        tasks, plan = [one.task for one in done], joined(context, plans, waiting)
        plan = with_what_was_dropped(context, [*tasks, *waiting], plan)
        return with_pointer_to_next(context, tasks[0].command, plan)

    def _commit(
        self, context: Context, first: Dispatched, rest: list[Task], keeping: _Keeping
    ) -> _Stored | Turn:
        """Stores the actions with the turn that reports them. A retry gets its earlier turn."""
        office, now, (heard, warnings, retry, keep) = self._office, self._office.clock(), keeping
        with office.store.transaction():
            if retry and (earlier := self._history.earlier_answer(retry)):
                return earlier
            news = self._news(first.task.command, first.plan, is_alone=not rest)
            done, waiting = carry_out(self._services, self._context, context.state, first, rest)
            plan = self._joined(context, done, [one.plan for one in done], waiting)
            state = _state_after(plan)
            draft = office.drafts.get(state.draft.id) if plan.shows_draft and state.draft else None
            if draft and ref(draft) != state.draft:  # a card is never newer than its speech
                raise Overtaken
            turn = Turn(
                id=new_id(),
                heard=heard,
                intent=first.plan.intent or first.task.command.intent,
                speech=" ".join([*news, *warnings, plan.speech]),
                cards=self._cards(plan),
                warnings=list(warnings),
            )
            self._history.add(turn, state, now, retry)
            if keep:
                keep(turn)
        self._turn_id = self._spoken_id = turn.id
        self._state, self._last_spoke_at = state, now
        self.following.add(turn.cards, plan.actions)
        return _Stored(turn, plan, done, waiting)

    def _cards(self, plan: Plan) -> list[Card]:
        def cards(*ids: str) -> list[Card]:
            drafts = filter(None, map(self._office.drafts.get, ids))
            return [draft_card(draft, self._services.researcher) for draft in drafts]

        shown = cards(plan.state.draft.id) if plan.shows_draft and plan.state.draft else []
        return [*shown, *plan.cards, *cards(*plan.also_shows)]

    def _news(self, command: Command, plan: Plan, is_alone: bool) -> list[str]:
        """A failed send cannot wait. The rest keeps out of drafting, and of short exchanges."""
        context = self._context()
        failed = failed_sends(self._office, context)
        self.following.sends -= {draft.id for draft, _ in failed}
        lines = [line for _, line in failed if line not in plan.speech]
        is_answer = isinstance(command, Step) and (command.agreed is not None or command.answer)
        is_busy = plan.shows_draft or plan.state.job or plan.state.pending or is_answer
        is_short = command.intent.startswith("control.") and command.intent not in _AT_EASE
        return lines if is_busy or is_short or not is_alone else lines + due_notices(context).lines

    def _now(self) -> datetime:
        return self._office.clock().astimezone(self._zone)

    def _context(self, state: State | None = None) -> Context:
        return self._services.context(state or self._state, self._mode, self._zone)


def _state_after(plan: Plan) -> State:
    state = replace(answered(plan.state), speech=plan.speech)
    return state if plan.shows_draft else without_confirming_words(state)
