const [WIDTH, PANEL, LEFT, GAP] = [760, 110, 60, 34];
const COLUMNS = WIDTH - LEFT - 10;

/** The highest value in each column of pixels, so that no peak is lost. */
function outline(inUseMb, seconds, y) {
  const perColumn = seconds / COLUMNS;
  const columns = Array.from({ length: Math.ceil(inUseMb.length / perColumn) }, (_, at) =>
    Math.max(0, ...inUseMb.slice(Math.floor(at * perColumn), Math.ceil((at + 1) * perColumn))),
  );
  return `M${LEFT} ${y(0)} ${columns.map((mb, at) => `L${LEFT + at} ${y(mb)}`).join("")} V${y(0)}Z`;
}

/** Memory in use over the first queue, in each way, on one scale. */
export function chartOf({ machine: { availableMb }, turngate, best, oracle }) {
  const ways = [turngate, best, oracle];
  const seconds = Math.max(...ways.map(({ inUseMb }) => inUseMb.length));
  const panels = ways.map(({ way, inUseMb }, index) => {
    const top = GAP + index * (PANEL + GAP);
    const y = (mb) => Math.round(top + PANEL * (1 - mb / availableMb));
    return `<text x="${LEFT}" y="${top - 10}" font-weight="bold">${way}: ${Math.round(inUseMb.length / 60)} minutes</text>
<path d="${outline(inUseMb, seconds, y)}" fill="${index === 0 ? "#2b6cb0" : "#8a94a3"}"/>
<path d="M${LEFT} ${top}h${COLUMNS}" stroke="#c53030" stroke-dasharray="4"/><path d="M${LEFT} ${y(0)}h${COLUMNS}" stroke="#444"/>
<g text-anchor="end"><text x="${LEFT - 4}" y="${top + 4}">${availableMb} MB</text><text x="${LEFT - 4}" y="${y(0)}">0</text></g>`;
  });
  const height = ways.length * (PANEL + GAP) + 14;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12">
<title>Memory in use while one queue drains</title><rect width="${WIDTH}" height="${height}" fill="#fff"/>
${panels.join("\n")}
</svg>
`;
}
