"""The player report, which is a scouting page, and the keeper report."""

import polars as pl

from goalmouth import plots
from goalmouth.analysis import inputs
from goalmouth.analysis.finishing import finishing
from goalmouth.analysis.notes import collecting
from goalmouth.analysis.players import players
from goalmouth.data import names
from goalmouth.data.dataset import Dataset, Wanted
from goalmouth.plots import scope, wording
from goalmouth.plots.players import PROFILE, pizza
from goalmouth.plots.wording import Row, player_name
from goalmouth.plots.words import say
from goalmouth.report import findings, patterns, sections, value
from goalmouth.report.builder import ReportBuilder, joined
from goalmouth.report.findings import Finding

# Goals and assists swing too much on luck to be called a strength or a weakness.
_SKILLS = {
    "npxg": ("getting chances", "non-penalty xG"),
    "xg_assisted": ("making chances", "xG assisted"),
    "xg_buildup": ("build-up play", "xGBuildup"),
    "value": ("possession value", "possession value"),
}
# The page has its own reasons for leaving out the percentiles and possession value.
_SAID_ELSEWHERE = ("no_line_ups", "players_untimed", "no_positions", "no_value")
_FIFTHS = {"top": (80, 100), "bottom": (0, 20)}


def player_report(data: Dataset, team: Wanted, player: str | int) -> ReportBuilder:
    involved = data.filter(team=team, side="both")
    found = scope.find_player(involved, player).rename({"name": "known_as"})
    name = str(player_name(found["known_as"][0]))

    def parts(frame: pl.DataFrame, role: str) -> pl.DataFrame:
        return frame.join(found, left_on=["provider", f"{role}_id"], right_on=["provider", "id"], how="semi")

    took, faced = (parts(involved.shots, role) for role in ("player", "keeper"))
    if faced.height > took.height:
        return _keeper_report(data.filter(team=team, player=player, side="against"), name)
    # What a player set up is among the others' shots, which a filter to the player has removed.
    if "player" in inputs.filtered_by(data):
        data = inputs.peers(data).filter(team=inputs.values_kept(data, "team"), side="both")
    side = data.filter(team=team)
    passes, played = (
        parts(side.with_labels("flank").shots, "assist_player"),
        parts(side.appearances, "player"),
    )
    clubs = (
        pl.concat(each["team"] for each in (took, passes, played)).drop_nulls().unique(maintain_order=True)
    )
    own = side.filter(player=player) if took.height else None
    subtitle = joined(
        names.listing(map(wording.team_name, clubs)),
        scope.matches_phrase(own) if own else scope.competition_and_season(data),
        *scope.filter_phrases(own or side, name),
    )
    report = ReportBuilder("Player", name, subtitle, sections.headline(own) if own else {})

    play = value.valued(report, data)
    report.section("Profile")
    row = None
    with report.optional("the profile"):
        with collecting() as notes:
            rows = players(value.sharing(data, play), team=team, player=player)
        row = rows.row(0, named=True)
        report.note_gaps(sections.gaps_of(rows, notes, but=_SAID_ELSEWHERE))
        report.figures = _figures(row)
        report.findings += standing(row)
        report.chart(pizza, data, row, part="the percentiles")
        _profile_table(report, row)
    with collecting() as notes:
        report.chart(plots.form, data, team, player=player)
    report.note_gaps(notes)
    if passes.height:
        report.findings.append(creation(name, passes))
        report.chart(plots.key_passes, data, player, team)
    elif row and row["key_passes"] == 0:
        report.findings.append(Finding(f"{name} set up no shots.", ""))
    if own:
        _shooting(report, own, name)
    else:
        report.findings.append(Finding(f"{name} took no shots.", "So there is no finishing to judge."))
    value.of_player(report, play, team, player)
    return report


def standing(row: Row) -> list[Finding]:
    """Where a player's steadier rates stand among the position's, from a row of `players`."""
    ranks = {name: rank for name in _SKILLS if (rank := row.get(f"{name}_percentile")) is not None}
    name = player_name(row["name"])
    if not ranks:
        if row["minutes"] is None or row["position"] is None or row["peers"] is not None:
            return []
        claim = f"{name} played too little to be ranked."
        return [Finding(claim, f"Rates over {row['minutes']:,.0f} minutes are mostly chance.")]
    peers = f"the {row['peers']} regular {say('peers.' + row['position'])}"

    def rates(skills: list[str]) -> str:
        figures = [f"{row[f'{each}_per_90']:z.2f} {_SKILLS[each][1]}" for each in skills]
        return f"Per 90 minutes: {patterns.listed(figures)}."

    found = [
        Finding(
            f"{name} is in the {end} fifth of {peers} for "
            f"{patterns.listed([_SKILLS[each][0] for each in skills])}.",
            rates(skills),
        )
        for end, (low, high) in _FIFTHS.items()
        if (skills := [each for each, rank in ranks.items() if low <= rank <= high])
    ] or [
        Finding(
            f"Nothing sets {name} apart from {peers}.",
            f"{rates(list(ranks))} None is in the top or bottom fifth.",
        )
    ]
    warning = "The ranks make no allowance for team-mates or opponents, and say little of defending."
    return [*found[:-1], Finding(found[-1].claim, f"{found[-1].evidence} {warning}")]


def creation(name: str, shots: pl.DataFrame) -> Finding:
    """What a player set up. The ``shots`` need their ``flank``."""
    claim = f"{name} set up {names.counted(shots.height, 'shot')} worth {shots['xg'].sum():.2f} xG"
    if not shots["is_goal"].has_nulls():
        claim += f", with {names.counted(int(shots['is_goal'].sum()), 'assist')}"
    said = []
    kinds = {"cross": "cross|crosses", "cut_back": "cut-back", "through_ball": "through ball"}
    kinds |= {"corner": "corner", "free_kick": "free kick"}
    counts = sorted(
        ((int((shots["assist_type"] == kind).sum()), word) for kind, word in kinds.items()), reverse=True
    )
    if among := [names.counted(count, *word.split("|")) for count, word in counts if count]:
        said.append(f"The passes include {patterns.listed(among)}")
    flanks = [
        f"{count} from the {flank}"
        for flank in ("left", "centre", "right")
        if (count := (shots["flank"] == flank).sum())
    ]
    if flanks:
        said.append(f"By where they began: {patterns.listed(flanks)}")
    shooters = patterns.most_often(shots, "player")
    if len(shooters) > 1 and shooters[0][1] > shooters[1][1]:
        said.append(f"{player_name(shooters[0][0])} received the most, {shooters[0][1]}")
    return Finding(f"{claim}.", wording.sentences(*said))


def _figures(row: Row) -> dict[str, str]:
    figures = {"Position": row["position"] and row["position"].replace("_", " ").capitalize()}
    counts = {"Minutes": "minutes", "Shots": "shots", "Goals": "goals", "Assists": "assists"}
    figures |= {heading: f"{row[name]:,.0f}" for heading, name in counts.items() if row[name] is not None}
    totals = {"xG": "xg", "xG assisted": "xg_assisted"}
    figures |= {heading: f"{row[name]:,.1f}" for heading, name in totals.items() if row[name] is not None}
    return {heading: figure for heading, figure in figures.items() if figure}


def _profile_table(report: ReportBuilder, row: Row) -> None:
    if not row["minutes"]:
        return
    rows = pl.DataFrame(
        [
            (
                say(f"figure.{name}"),
                row[name],
                row[f"{name}_per_90"],
                row[f"{name}_percentile"],
                _MEANINGS[name],
            )
            for name in PROFILE
            if row.get(name) is not None
        ],
        {
            "figure": pl.String,
            **dict.fromkeys(("total", "per_90", "percentile"), pl.Float64),
            "meaning": pl.String,
        },
        orient="row",
    )
    report.table("In figures", rows, rows.columns)


_MEANINGS = {
    "np_goals": "Goals, without penalties",
    "npxg": "How good the chances taken were",
    "shots": "With penalties",
    "key_passes": "Passes that led to a shot",
    "xg_assisted": "How good the chances made were",
    "assists": "Passes that led to a goal",
    "xg_buildup": "The xG of moves joined before the key pass",
    "xg_chain": "The xG of all the moves joined",
    "value": "What every action added, in goals",
}


def _shooting(report: ReportBuilder, own: Dataset, name: str) -> None:
    report.findings.append(findings.goals_against_xg(name, own))
    report.section("Shooting")
    report.chart(plots.shot_map, own)
    with report.optional("the verdict"):
        report.remark(findings.shrunken_estimate(finishing(own).row(0, named=True)))
        report.chart(plots.goal_distribution, own)
        parts = finishing(own, split="body_part")
        report.table("By body part", parts, ["body_part", *sections.FINISHING_COLUMNS])
    report.remark(*findings.best_chance(own.shots), *findings.unlikeliest_goal(own.shots))
    report.chart(plots.goal_mouth, own)
    report.chart(plots.freeze_frame, own)
    sections.shot_list(report, own)


def _keeper_report(own: Dataset, name: str) -> ReportBuilder:
    clubs = own.shots["opponent"].drop_nulls().unique(maintain_order=True)
    subtitle = joined(
        names.listing(map(wording.team_name, clubs)),
        scope.matches_phrase(own),
        *scope.filter_phrases(own, name),
    )
    faced = {"Shots": "Shots faced", "Goals from shots": "Conceded from shots"}
    figures = {faced.get(each, each): figure for each, figure in sections.headline(own).items()}
    report = ReportBuilder("Keeper", name, subtitle, figures)
    report.section("Shot stopping")
    report.findings += sections.keepers(report, own)
    report.findings.append(findings.goals_against_xg("Opponents", own))
    report.chart(plots.goal_mouth, own)
    report.chart(plots.zones_conceded, own)
    report.section("Shots faced")
    sections.shot_list(report, own)
    return report
