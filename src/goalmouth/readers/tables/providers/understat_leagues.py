"""Which league an Understat match is from, since its files do not say.

Understat covers six leagues and no cups, so clubs that meet are in one league, and one known club names it.
"""

from collections.abc import Iterable

_CLUBS = {
    "Premier League": "Arsenal, Aston Villa, Bournemouth, Brentford, Brighton, Burnley, Chelsea, "
    "Crystal Palace, Everton, Fulham, Leicester, Liverpool, Manchester City, Manchester United, "
    "Newcastle United, Southampton, Tottenham, Watford, West Ham, Wolverhampton Wanderers",
    "La Liga": "Alaves, Athletic Club, Atletico Madrid, Barcelona, Celta Vigo, Eibar, Espanyol, Getafe, "
    "Girona, Granada, Levante, Mallorca, Osasuna, Rayo Vallecano, Real Betis, Real Madrid, Real Sociedad, "
    "Sevilla, Valencia, Villarreal",
    "Bundesliga": "Augsburg, Bayer Leverkusen, Bayern Munich, Borussia Dortmund, Borussia M.Gladbach, "
    "Eintracht Frankfurt, FC Cologne, Freiburg, Hertha Berlin, Hoffenheim, Mainz 05, RasenBallsport Leipzig, "
    "Schalke 04, Union Berlin, VfB Stuttgart, Werder Bremen, Wolfsburg",
    "Serie A": "AC Milan, Atalanta, Bologna, Cagliari, Empoli, Fiorentina, Genoa, Inter, Juventus, Lazio, "
    "Napoli, Roma, Sampdoria, Sassuolo, Torino, Udinese, Verona",
    "Ligue 1": "Angers, Bordeaux, Lens, Lille, Lorient, Lyon, Marseille, Monaco, Montpellier, Nantes, Nice, "
    "Paris Saint Germain, Reims, Rennes, Saint-Etienne, Strasbourg, Toulouse",
    "Russian Premier League": "CSKA Moscow, Dinamo Moscow, FC Krasnodar, FC Rostov, Lokomotiv Moscow, "
    "Rubin Kazan, Spartak Moscow, Ural, Zenit St. Petersburg",
}
_LEAGUES = {club.casefold(): league for league, clubs in _CLUBS.items() for club in clubs.split(", ")}


def leagues_of(fixtures: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """Each club's league. A group with no known club is named after one of its own, and so kept apart."""
    groups: dict[str, set[str]] = {}
    for fixture in fixtures:
        smaller, larger = sorted((groups.setdefault(club, {club}) for club in fixture), key=len)
        if smaller is not larger:
            larger |= smaller
            groups.update(dict.fromkeys(smaller, larger))
    leagues: dict[str, str] = {}
    for club, group in groups.items():
        if club not in leagues:
            named = (_LEAGUES[each] for each in map(str.casefold, group) if each in _LEAGUES)
            leagues.update(dict.fromkeys(group, min(named, default=f"League of {min(group)}")))
    return leagues
