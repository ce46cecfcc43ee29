// The shapes that the server sends and the modules share. Only the type checker reads this.

/** Metres on 105 x 68, attacking towards x = 105, with y = 68 on the attacker's left. */
type Place = { x: number; y: number };
type Role = "keeper" | "defender" | "teammate";
/** The shooter has no role. */
type Player = Place & { role?: Role };
type Scene = Player & { body_part?: string; players: Player[] };
type Pointer = { clientX: number; clientY: number };
type Attributes = Record<string, string | number | boolean>;
type SceneEditor = {
  /** How many pixels from a player a press still takes hold of them. */
  reach: number;
  /** Whether a press moves the keyboard's focus too. */
  pressFocuses: boolean;
  moved(): void;
  dropped?(): void;
  selected(player: Player | null): void;
  remove(): void;
};

// The explorer.

type Scored = {
  xg: number;
  parts: Record<string, number> | null;
  key_pass: number[] | null;
  shot_type: string | null;
  technique: string | null;
  dropped?: string[];
};
type Listed = Place & {
  id: string;
  xg: number;
  is_goal: boolean | null;
  player: string | null;
  team: string | null;
  opponent: string | null;
  clock: string | null;
};
type Shot = Listed &
  Scored & {
    outcome: string | null;
    provider_xg: number | null;
    scene: Scene;
    has_frame: boolean;
    read_only_reason: string | null;
    previous: string | null;
    next: string | null;
  };
type Group = {
  id: string;
  category: string;
  title: string;
  about: string;
  whole: boolean;
  shots: number;
  goals: number | null;
  xg: number;
  listed: Listed[];
};

// The tagger. An entry is a row of the file, less its empty cells.

type Side = "home" | "away";
type Entry = {
  id: string;
  entry: "match" | "kick_off" | "player" | "shot" | "own_goal";
  match_id?: string;
  team?: string;
  player?: string;
  shirt?: number;
  period?: number;
  minute?: number;
  second?: number;
  body_part?: string;
  outcome?: string;
  situation?: string;
  assist?: string;
  assist_player?: string;
  keeper?: string;
  out_cm?: number;
  left_cm?: number;
  keeper_out_cm?: number;
  keeper_left_cm?: number;
  defenders?: number[][];
  teammates?: number[][];
  goal_left_cm?: number;
  goal_up_cm?: number;
  video?: string;
  video_ms?: number;
};
type Match = Entry & {
  home: string;
  away: string;
  date?: string;
  competition?: string;
  gender?: string;
  pitch?: string;
  half_minutes?: number;
  logged?: Side | "both";
  home_score?: number;
  away_score?: number;
  home_attacks?: string;
};
type Change = { id: string; before?: Entry; after?: Entry };
/** Changes that are saved together or not at all, and the match that they need. */
type Batch = { changes: Change[]; force?: boolean; match?: Match };
