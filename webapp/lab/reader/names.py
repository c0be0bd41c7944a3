"""What the words in a name say about its column or its row. Each pattern reads `words(name)`."""

import re
from functools import lru_cache

from webapp.spreadsheets.cells import plain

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
_RECORD = "id|cut ?off|fold|horizon|split|location|quantile|seed|lat(itude)?|lon(gitude)?|n obs"
_LABEL = "|".join([*CALENDAR.values(), r"week(day|end)|holiday|(day|week)of\w+", _RECORD])
_BEFORE = "is|unique|fiscal|iso|epi|num|calendar|forecast|target|lead|cv|test|start|end|local|utc"
_AFTER = "of|the|#|no|nr|num|number|index|name|code|start|end|ending|beginning|utc|local"
LABEL = re.compile(rf"(({_BEFORE}) )*({_LABEL})( ({_LABEL}|{_AFTER}))*|.* (id|date)")
ROW_NUMBER = re.compile(r"|#|idx|index|row|n[or]|number|case|[int]|(unnamed|level) \d.*")
TRUTH = re.compile(
    r"\b(outcomes?|actuals?|observ(ed|ations?|ad[oa]|ée?)|(ground ?)?truth|true|targets?|obs"
    r"|real(?! time| estate)|r[eé]ali[sz](ed?|ée?|ations?|ad[oa])?|measured|rzeczywist\w+)\b"
    r"|^(y(?! \d)|ytrue)\b|^(label|gt|result|ist( ?wert)?|факт)$"
)
Y_OF_RIVAL = re.compile(r"y (?!true|test|obs|actual).*")
FORECAST = re.compile(
    r"\b(forecasts?|fcst|pred(icted|ictions?)?|y?hat|fitted|estimated?|pr[eé]visi[oó]n|prognose)\b"
)
QUANTITY = re.compile(r"(sales|demand|load|consumption|revenue|temperature|cases)( \w{1,4})?")
RIVAL = re.compile(r"\b(model|lag(ged)?|naive|prev(ious)?|last|yesterday)\b")
ERROR = re.compile(
    r"\b(err|errors?(?! correction)|resid(ual)?s?|m?ae|s?m?ape|r?mse|loss|correct|wrong)\b"
)
COST = re.compile(rf"\b(cost|fare|fee)s?\b|{ERROR.pattern}")
INTERVAL = re.compile(
    r"(.* )?(lo|hi|lower|upper|lwr|upr|[lu]b|[lu]?ci|[lu]cl|(conf|ci|pi) (low|high))"
    r"( (bound|limit|end|[cp]i|\d+))*|[lu] (80|9[059])|std?( ?dev)?|s[de]|variance"
)
INTERVAL_OF = re.compile(r" (lo|hi|low|high|lower|upper|std?|s[de]|[pq] \d+)( bound| \d+)*$")
QUANTILE = re.compile(r"(?!.?(50|0\.5))([pPqQ][\d.]+|[\d.]+%)")  # as it is spelt, bar the median
GAIN = re.compile(r"\b(returns?|gains?|profits?|rewards?|payoffs?|accuracy|close|prices?)\b")
QUOTE = re.compile(r"(adj )?(open|high|low|volume)")  # these stand beside a share's closing price
EXPERT = re.compile(
    r"\b(model|expert|forecaster|method|team|algorithm|variable|ticker|symbol|firm)s?\b(?! \d$)"
)
MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
PERIOD = re.compile(rf"({MONTH})[a-z]*( \d+)?|(19|20)\d\d( \d+)+")
VALUE = re.compile(rf"\b(value|cost|point)\b|{FORECAST.pattern}")
REMARK = re.compile(r"(note|remark|comment)s?")
# Of a row's label. Sums and means are known by their numbers too, but the rest only by these words.
TOTAL = re.compile(
    r"[\W\d]*(grand |sub ?)?(total[se]?|sum|summe|gesamt|overall|all|mean|average|avg|median"
    r"|min|max|minimum|maximum|highest|lowest|std?|stdev|count|mae|r?mse|mape)"
    r"( cost| error)?[\W\d]*",
    re.IGNORECASE,
)


@lru_cache(maxsize=20_000)
def words(name: str) -> str:
    """The name as plain words with spaces between them.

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
