"""Picks the lessons for a first-timer's present screen."""

from msgspec.structs import replace

from engine.skate.model.state import Duel
from engine.skate.model.terms import Action, Lesson
from engine.skate.model.views import AlterView, alter_view

AT_ONCE = 2


def teach(duel: Duel) -> Duel:
    """Call on each Arrival and each draw of the learner, who has the first seat."""
    if not duel.options.teach:
        return duel
    due = _due(alter_view(duel, 0))
    lessons = tuple(lesson for lesson in due if due[lesson] and lesson not in duel.taught)[:AT_ONCE]
    return replace(duel, lessons=lessons, taught=duel.taught + lessons)


def _due(view: AlterView) -> dict[Lesson, bool]:
    """Whether each lesson fits this screen, the most pressing first."""
    if view.lucidity is None:
        return {
            Lesson.GOAL: True,
            Lesson.HAND: view.at_home,
            Lesson.AWAY: not view.at_home,
            Lesson.COPY: not view.at_home,
            Lesson.HARMED: bool(view.news.harm),
            Lesson.HARM: Action.HARM in view.actions,
            Lesson.SCRY: True,
            Lesson.RISING_CR: view.wakefulness >= 4,
        }
    result = view.lucidity.result
    return {
        Lesson.TEST: True,
        Lesson.JOURNAL: True,
        Lesson.CRITICAL: result.critical is not None,
        Lesson.FACE_CARD: len(result.cards) > 1,
        Lesson.LIMIT: 0 < result.effect < result.level,
        Lesson.SUITS: result.action is Action.PROGRESS,
        Lesson.DISCLOSURE: view.discloses is not None,
    }
