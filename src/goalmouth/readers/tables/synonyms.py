"""The usual spellings of headers and labels. Case, accents, spaces and punctuation never matter."""

import re
from collections.abc import Mapping

from goalmouth.data import schema
from goalmouth.readers.statsbomb import vocabulary as statsbomb
from goalmouth.readers.tables.table import key

# What one label says about a shot, which may be several things: a "right volley" is a foot and a technique.
Facts = Mapping[str, object]
Labels = dict[str, Facts]

# Each column answers to its own name first, then to these in order.
HEADERS = {
    "x": "location_x x_location start_x x_start pos_x x_pos position_x x_position x_coord "
    "x_coordinate coord_x coordinates_x loc_x shot_location_x x_m x1",
    "y": "location_y y_location start_y y_start pos_y y_pos position_y y_position y_coord "
    "y_coordinate coord_y coordinates_y loc_y shot_location_y y_m y1",
    "location": "shot_location xy coordinates coords start_location position",
    "distance": "dist distance_to_goal dist_to_goal goal_distance distance_from_goal shot_distance "
    "goal_dis goal_dist distance_m distancia distancia_gol distanz entfernung distanza afstand "
    "distance_metres distance_meters dist_m distance_ft distance_feet dist_ft",
    "distance_yards": "distance_yds distance_yd dist_yds yards",
    "end_x": "x_end shot_end_x end_location_x shot_end_location_x x2",
    "end_y": "y_end shot_end_y end_location_y shot_end_location_y y2",
    "end_z": "z_end shot_end_z end_location_z shot_end_location_z",
    "end_location": "shot_end_location",
    "keeper_x": "gk_x goalkeeper_x location_x_gk gk_location_x keeper_location_x",
    "keeper_y": "gk_y goalkeeper_y location_y_gk gk_location_y keeper_location_y",
    "keeper_location": "gk_location goalkeeper_location keeper_position gk_position",
    "assist_x": "pass_x key_pass_x",
    "assist_y": "pass_y key_pass_y",
    "assist_location": "pass_location key_pass_location",
    "freeze_frame": "shot_freeze_frame",
    "match_id": "game_id fixture_id match game fixture match_name match_no match_number partido spiel jogo "
    "partida partita wedstrijd id_partido id_jogo id_partida match_wyid leg",
    "shot_id": "event_id id",
    "competition": "competition_name league league_name tournament liga campeonato competicion",
    "season": "season_name temporada saison stagione seizoen",
    "date": "match_date game_date kickoff_date datetime fecha datum",
    "home": "home_team h_team home_team_name team_home",
    "away": "away_team a_team away_team_name team_away",
    "home_id": "home_team_id",
    "away_id": "away_team_id",
    "home_score": "home_goals h_goals score_home goals_home fthg",
    "away_score": "away_goals a_goals score_away goals_away ftag",
    "final_score": "ft_score full_time_score score",
    "side": "h_a home_away home_or_away is_home",
    "team": "team_name squad club shooting_team equipe equipo mannschaft squadra equipa ploeg lag",
    "team_id": "squad_id club_id equipe_id equipo_id id_time team_wyid contestant_id",
    "opponent": "opponent_name opposition opponent_team opp against rival adversario adversaire gegner",
    "opponent_id": "",
    "player": "player_name shooter shooter_name shot_taker joueur jugador jogador spieler giocatore "
    "speler spelare name",
    "player_id": "shooter_id joueur_id jugador_id jogador_id player_wyid",
    "keeper": "keeper_name goalkeeper goalkeeper_name gk gk_name goalie player_name_gk",
    "keeper_id": "goalkeeper_id gk_id player_id_gk",
    "assist_player": "player_assisted player_assist assisted_by assister passer",
    "minute": "min mins minutes minuto minuut minut match_minute time_min",
    "added_time": "min_added stoppage_time",
    "second": "sec secs seconds time_sec",
    "move": "possession_id",
    "provider_xg": "source_xg xg expected_goals expected_goal shot_xg statsbomb_xg xg_value xgoals "
    "xg_pct xg_percent",
    "provider_post_shot_xg": "psxg xgot expected_goals_on_target",
    # Columns of labels. Where two say different things about a shot, the earlier is believed.
    "description": "",
    "is_shot": "",
    "shoot_out": "is_shoot_out penalty_shoot_out",
    "own_goal": "is_own_goal og csc autogol eigentor",
    "penalty": "is_penalty pen pk",
    "is_goal": "goal shot_is_goal "
    "scored goals is_scored goal_scored gol golo but tor result_goal outcome_goal",
    "blocked": "is_blocked",
    "outcome": "shot_outcome outcome_name shot_outcome_name shot_result result shot_outcome_id "
    "resultado resultat ergebnis esito risultato",
    "period": "half period_id match_period",
    "body_part": "shot_body_part body_part_used "
    "body_part_name shot_body_part_name body foot shot_body_part_id",
    "header": "is_header headed is_head headers",
    "technique": "shot_technique technique_name shot_technique_name shot_technique_id",
    "play_pattern": "play_pattern_name pattern_of_play pattern play_pattern_id",
    "free_kick": "is_free_kick direct_free_kick",
    "situation": "shot_situation play_type phase",
    "shot_type": "shot_type_name type_of_shot shot_type_id",
    "event": "event_type event_name type type_name action action_type",
    "position": "player_position position_name",
    "gender": "competition_gender sex",
    "assisted": "is_assisted",
    "assist_type": "type_of_assist key_pass_type",
    "assist_height": "key_pass_height key_pass_height_id",
    "assist_body_part": "key_pass_body_part key_pass_body_part_id",
    "under_pressure": "pressure pressured",
    "first_time": "shot_first_time first_touch",
    "one_on_one": "shot_one_on_one 1v1",
    "open_goal": "shot_open_goal",
    "aerial_won": "shot_aerial_won",
    "follows_dribble": "shot_follows_dribble",
    "partial_frame": "",
    "keeper_absent": "no_keeper",
    "rebound": "is_rebound",
    "deflected": "shot_deflected",
}


def means(spellings: str, **facts: object) -> Labels:
    """Labels, separated by commas, that all state the same facts."""
    return {key(spelling): facts for spelling in spellings.split(",")}


def coded(column: str, codes: statsbomb.Codes) -> Labels:
    """StatsBomb's ids and names for a column, and our own words for them."""
    return {key(word): {column: ours} for code, (name, ours) in codes.items() for word in (code, name, ours)}


def flag(yes: Facts, no: Facts) -> Labels:
    return (
        means("true, t, yes, y, 1, x, vrai, wahr, verdadero, oui, ja, si, sim", **yes)
        | means("false, f, no, n, 0, faux, falsch, falso, non, nein, nao", **no)
        | dict.fromkeys("\u2713\u2714\u2705", yes)
        | dict.fromkeys("\u2717\u2718\u274c", no)
    )


_MISSED = {"is_goal": False}
_SIGNS: Labels = {"\u26bd": {"outcome": "goal", "is_goal": True}, "\u274c": _MISSED}
_OUTCOMES = (
    {
        label: {**facts, "is_goal": label in ("97", "goal")}
        for label, facts in coded("outcome", statsbomb.OUTCOMES).items()
    }
    | means("scored, score, goals, g, gol, golo, but, tor, goal scored", outcome="goal", is_goal=True)
    | means(
        "save, saved shot, shot saved, on target, shot on target, on t, on goal, sot",
        outcome="saved",
        **_MISSED,
    )
    | means("block, blocked shot, shot blocked, defended", outcome="blocked", **_MISSED)
    | means(
        "miss, missed, missed shot, missed shots, shot off target, off, out", outcome="off_target", **_MISSED
    )
    | means(
        "parada, parado, a porteria, a puerta, no alvo, certa, cadre, "
        "atajado, defesa, defendido, arret, arrete, gehalten, parata",
        outcome="saved",
        **_MISSED,
    )
    | means("bloqueado, bloqueada, bloque, contre, geblockt, bloccato", outcome="blocked", **_MISSED)
    | means("fuera, desviado, fora, hors cadre, non cadre, daneben, fuori", outcome="off_target", **_MISSED)
    | means(
        "poste, palo, al palo, al poste, trave, poteau, pfosten, latte, traversa", outcome="post", **_MISSED
    )
    | means("wide, over, high, off goal, saved off t", outcome="off_target", **_MISSED)
    | means(
        "woodwork, bar, crossbar, hit post, hit the post, off the post, shot on post",
        outcome="post",
        **_MISSED,
    )
    # Opta and FotMob call both saves and blocks "attempt saved".
    | means("no goal, not goal, non goal, not scored, no gol, attempt saved", **_MISSED)
    | _SIGNS
    | means("own goal, og, own, autogol, gol contra, csc, eigentor", own_goal=True)
)
_BODY_PARTS = (
    coded("body_part", statsbomb.BODY_PARTS)
    | means(
        "left, l, lf, left footed, izquierda, pie izquierdo, pierna izquierda, pe esquerdo, pied gauche",
        body_part="left_foot",
    )
    | means(
        "right, r, rf, right footed, derecha, pie derecho, pierna derecha, pe direito, pied droit",
        body_part="right_foot",
    )
    | means("feet, footed, kick, pe, pie, pied, fuss", body_part="foot")
    | means(
        "header, headed, head shot, h, he, cabeceio, cabeca, cabeza, cabezazo, testa, tete, kopf, kopfball",
        body_part="head",
    )
    | means(
        "other bp, other body part, other body parts, body, chest, knee, thigh, shoulder", body_part="other"
    )
    | means("head or other, head/other, head/body", body_part="head_or_other")
    | means("left volley", body_part="left_foot", technique="volley")
    | means("right volley", body_part="right_foot", technique="volley")
)
_TECHNIQUES = (
    coded("technique", statsbomb.TECHNIQUES)
    | means("chip", technique="lob")
    | means("overhead, bicycle kick", technique="overhead_kick")
)
_PATTERNS = (
    coded("play_pattern", statsbomb.PLAY_PATTERNS)
    | means("open play, individual play, assisted, juego abierto", play_pattern="regular")
    | means("counter attack, fast break, transition, contra ataque", play_pattern="counter")
    | means("corner kick, shot after corner", play_pattern="corner")
    | means("indirect free kick, shot after free kick", play_pattern="free_kick")
    | means("throw in set piece, shot after throw in", play_pattern="throw_in")
    | means("set piece, set play, dead ball, bola parada", play_pattern="set_piece")
)
_DEAD_BALLS = (
    means(
        "free kick, direct free kick, free kick shot, fk, tiro libre, coup franc, 62",
        shot_type="free_kick",
        play_pattern="free_kick",
    )
    | means("direct corner, 61", shot_type="corner", play_pattern="corner")
    | means("penalty, penalty kick, pen, pk, penal, penalti, elfmeter, rigore, 88", shot_type="penalty")
    | means("shoot out, penalty shoot out", shot_type="penalty", period=schema.SHOOT_OUT_PERIOD)
)
_SITUATIONS = (
    {label: {**facts, "shot_type": "open_play"} for label, facts in _PATTERNS.items() if not label.isdigit()}
    | means("open play, open, 87", shot_type="open_play")
    | means("kick off, 65", shot_type="kick_off")
    | means("other")
    | _DEAD_BALLS
)
# A column called "shot type" or "event" holds the situation, the body part or the outcome, by source.
_ANYTHING = {
    label: facts
    for labels in (_OUTCOMES, _TECHNIQUES, _BODY_PARTS, _SITUATIONS)
    for label, facts in labels.items()
    if not label.isdigit()
} | means("shot, shots, attempt, chute, finalizacao, remate, disparo, tiro, tir, schuss, torschuss, schot")
_OTHER_EVENTS = means(
    "not a shot, pass, pase, passe, key pass, assist, cross, carry, dribble, take on, tackle, duel, "
    "aerial, foul, card, "
    "interception, clearance, recovery, ball recovery, ball touch, touch, offside, substitution, pressure, "
    "throw in, goal kick, kick off, corner awarded, yellow card, red card, shot against, shot faced, "
    "shot assist, goal conceded, goal keeper, goalkeeper, own goal for, save attempt, chance missed",
    not_a_shot=True,
)

LABELS: dict[str, Labels] = {
    "is_shot": flag({"not_a_shot": False}, {"not_a_shot": True}) | {"*": {}},
    "shoot_out": flag({"period": schema.SHOOT_OUT_PERIOD}, {}),
    "own_goal": flag({"own_goal": True}, {}),
    "penalty": flag({"shot_type": "penalty"}, {}),
    "is_goal": _OUTCOMES | flag({"is_goal": True}, _MISSED),
    "blocked": flag({"blocked": True, "outcome": "blocked"}, {"blocked": False}),
    "outcome": _OUTCOMES | means("1, true, yes", is_goal=True) | means("0, false, no", **_MISSED),
    "period": means("1, 1h, h1, 1st, first, 1st half, first half", period=1)
    | means("2, 2h, h2, 2nd, second, 2nd half, second half", period=2)
    | means("3, e1, 1e, et1, first half extra, first period of extra time", period=3)
    | means("4, e2, 2e, et2, second half extra, second period of extra time", period=4)
    | means(
        "5, p, ps, pso, so, pens, penalties, shoot out, penalty shoot out", period=schema.SHOOT_OUT_PERIOD
    ),
    # The numbers are Wyscout's tags.
    "body_part": _BODY_PARTS
    | means("401", body_part="left_foot")
    | means("402", body_part="right_foot")
    | means("403", body_part="head_or_other"),
    "header": flag({"header": True}, {"header": False}),
    "technique": _TECHNIQUES,
    "play_pattern": _DEAD_BALLS | _PATTERNS,
    "free_kick": flag({"shot_type": "free_kick"}, {}),
    "situation": _SITUATIONS | means("own goal", own_goal=True),
    "shot_type": _SITUATIONS | _ANYTHING,
    "event": _ANYTHING | _OTHER_EVENTS,
    "anything": _ANYTHING,
    "description": {label: facts for label, facts in _ANYTHING.items() if "is_goal" not in facts},
    "side": flag({"is_home": True}, {"is_home": False})
    | means("h, home", is_home=True)
    | means("a, away", is_home=False),
    "position": {
        label: facts for label, facts in coded("position", statsbomb.POSITIONS).items() if not label.isdigit()
    }
    | means("gk", position="keeper")
    | means("cb", position="centre_back")
    | means("lb, rb, lwb, rwb", position="full_back")
    | means("dm, cdm", position="defensive_midfield")
    | means("cm", position="central_midfield")
    | means("lm, rm", position="wide_midfield")
    | means("am, cam", position="attacking_midfield")
    | means("lw, rw", position="winger")
    | means("st, cf, fw, striker", position="forward"),
    "gender": means("male, men, mens, m", gender="male")
    | means("female, women, womens, f, w", gender="female"),
    "assist_type": means("pass, short pass, long ball, open play pass", assist_type="pass", assisted=True)
    | means("cross", assist_type="cross", assisted=True)
    | means("cross in air, cross high, high cross", assist_type="cross", assist_height="high", assisted=True)
    | means(
        "cross on ground, cross low, low cross", assist_type="cross", assist_height="ground", assisted=True
    )
    | means("cut back, pull back", assist_type="cut_back", assisted=True)
    | means("through ball", assist_type="through_ball", assisted=True)
    | means("corner", assist_type="corner", assisted=True)
    | means("free kick", assist_type="free_kick", assisted=True)
    | means("throw in", assist_type="throw_in", assisted=True)
    | means("unassisted, no assist", assisted=False)
    | means("other"),
    "assist_height": coded("assist_height", statsbomb.PASS_HEIGHTS) | means("0"),
    "assist_body_part": coded("assist_body_part", statsbomb.BODY_PARTS) | means("0"),
} | {
    name: flag({name: True}, {name: False})
    for name in HEADERS
    if name != "is_goal" and schema.SHOTS.get(name) == schema.FLAG
}

# Among passes and tackles, a "header" or a "free kick" need not be a shot.
MAYBE_SHOTS = {*_BODY_PARTS, *_TECHNIQUES, *_DEAD_BALLS} & {*_ANYTHING} - {
    "penalty",
    "penaltykick",
    "freekickshot",
}
SHOT_WORDS = re.compile(
    "shot|shoot|goal(?!keep|kick)|attempt|strike|finish|chance|miss|tir[oi]|chut|remat|schuss"
)

# What a label can be said to mean, beyond the labels of its own column.
MEANINGS = _ANYTHING | _OTHER_EVENTS | means("unknown,")
