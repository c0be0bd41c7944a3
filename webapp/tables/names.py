"""What the words in a name say about its column or its row. Each pattern reads `words(name)`."""

import re
from functools import lru_cache

from webapp.tables.cells import plain

# From the largest unit to the smallest.
CALENDAR = {
    "year": "year|yr|jahr|año|année",
    "quarter": "quarter|qtr",
    "month": "month|monat|mes|mois",
    "week": "week|epiweek|woche|semana|semaine",
    "day": "day|date|datetime|timestamp|ds|datum|tag|fecha|día|dia|jour",
    "hour": "hour|time|stunde|hora|heure",
    "minute": "minute",
    "round": "round|runde|period|step|timestep|trial|game|epoch|iteration",
}
_LABEL = "|".join([*CALENDAR.values(), "weekday|id|cut ?off|fold|horizon|split|location|quantile"])
_BEFORE = "unique|fiscal|iso|epi|num|calendar|forecast|target|lead|cv|test|start|end|local|utc"
_AFTER = "of|the|#|no|nr|num|number|index|name|code|start|end|ending|beginning|utc|local"
LABEL = re.compile(rf"(({_BEFORE}) )*({_LABEL})( ({_LABEL}|{_AFTER}))*|.* (id|date)")
ROW_NUMBER = re.compile(r"|#|idx|index|row|n[or]|number|case|[int]|(unnamed|level) \d.*")
TRUTH = re.compile(
    r"\b(outcomes?|actuals?|observed|observations?|(ground ?)?truth|true|targets?|real(?! time)"
    r"|reali[sz]ed|measured)\b|^(y(?! \d)|ytrue)\b|^(obs|label)$"
)
Y_OF_RIVAL = re.compile(r"y (?!true|test|obs|actual).*")
FORECAST = re.compile(r"\b(forecasts?|fcst|pred(icted|ictions?)?|y?hat|fitted|estimated?)\b")
RIVAL = re.compile(r"\b(model|lag(ged)?|naive|prev(ious)?|last|yesterday)\b")
ERROR = re.compile(
    r"\b(err|errors?(?! correction)|resid(ual)?s?|m?ae|s?m?ape|r?mse|loss|correct|wrong)\b"
)
INTERVAL = re.compile(r"\b(lo|hi|lower|upper|lwr|upr|[lu]b|[lu]?ci)\b")
INTERVAL_OF = re.compile(r" (lo|hi|low|high|lower|upper|std?|s[de]|[pq] \d+)( bound| \d+)*$")
GAIN = re.compile(r"\b(returns?|gains?|profits?|rewards?|payoffs?|accuracy|close)\b")
EXPERT = re.compile(r"\b(model|expert|forecaster|method|team|algorithm|variable|ticker|symbol)s?\b")
VALUE = re.compile(rf"\b(value|cost|point)\b|{FORECAST.pattern}")
REMARK = re.compile(r"(note|remark|comment)s?")
_TOTAL = "(sub)?totals?|totale|totaal|sums?|summe|suma|somme|(ins)?gesamt|overall|all|means?"
_TOTAL += "|averages?|avg|median|min(imum)?|max(imum)?|std?|stdev|count|mae|r?mse|mape"
TOTAL = re.compile(rf"\b({_TOTAL})\b", re.IGNORECASE)
ONLY_TOTAL = re.compile(rf"((grand|sub|column) )?({_TOTAL})( (costs?|errors?|loss|dev))?")


@lru_cache(maxsize=20_000)
def words(name: str) -> str:
    """
    >>> words("realLoad_2 (MW)")
    'real load 2 mw'
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", plain(spaced)))


def is_label(name: str) -> bool:
    return bool(LABEL.fullmatch(words(re.sub(r"\s[(\[].*", "", name[:200]))))


def is_truth(name: str) -> bool:
    said = words(name)
    return bool(TRUTH.search(said)) and not any(k.search(said) for k in (FORECAST, RIVAL, ERROR))


def unit_of(name: str) -> str | None:
    """The unit of time that a label's column counts, if any."""
    said = words(name).split()
    units = (unit for word in said for unit in CALENDAR if word in CALENDAR[unit].split("|"))
    return next(units, None) if said[:1] != ["lead"] else None
