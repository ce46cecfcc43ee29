// The address names a match or a player, and perhaps a shot, by ids that outlast changes to the data.

const escaped = (/** @type {string} */ id) => encodeURIComponent(id).replaceAll("%3A", ":").replaceAll("%2C", ",");

/** @type {(group: {category: string, id: string}, shot?: string) => string} */
export const addressOf = ({ category, id }, shot) =>
  `#${category === "players" ? "player" : "match"}=${escaped(id)}${shot ? `&shot=${escaped(shot)}` : ""}`;

export function asked() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return {
    category: parts.has("player") ? "players" : "matches",
    // An address that names neither is one that leads nowhere.
    id: parts.get("player") ?? parts.get("match") ?? (location.hash || undefined),
    shot: parts.get("shot") ?? undefined,
  };
}
