// The cells of a three-dimensional soup. The result is a released format: a seed must give these cells for ever.

struct SpaceFill {
    seed: vec2u,
    density: u32,
    first_layer: u32,
}

@group(0) @binding(0) var<storage> fill: SpaceFill;
@group(0) @binding(1) var cells: texture_storage_2d_array<rgba32uint, write>;

// The values of SYMMETRY.
const C1 = 0u;
const C2 = 1u;
const C4 = 2u;
const D2 = 3u;
const D4 = 4u;
const D8 = 5u;

// The part that is filled: with a quarter turn it is square, and with every symmetry a cube.
const SQUARE = min(SIDES.x, SIDES.y);
const FILLED = select(select(SIDES, vec3i(SQUARE, SQUARE, SIDES.z), SYMMETRY == C4), vec3i(min(SQUARE, SIDES.z)), SYMMETRY == D8);

// The word that holds `cell`, in the flat soup whose rows are those of one layer after another.
fn soup_word(cell: vec3i) -> u32 {
    let row_key = scramble(scramble(vec4u(fill.seed.x)) + u32(cell.y + cell.z * FILLED.y));
    let column_key = scramble(scramble(vec4u(fill.seed.y ^ 0x9e3779b9u)) + u32(cell.x >> 5u));
    var below = select(0u, ALL, fill.density > 0xffffu);
    for (var place = countTrailingZeros(fill.density); place < 16u; place++) {
        let zero_digits = scramble(scramble(row_key + place) ^ column_key).x;
        below = select(below & zero_digits, below | zero_digits, ((fill.density >> place) & 1u) == 1u);
    }
    return below;
}

fn earlier(a: vec2i, b: vec2i) -> vec2i {
    return select(a, b, (b.y < a.y) | ((b.y == a.y) & (b.x < a.x)));
}

// The first in reading order of the cells that are alike.
fn original(cell: vec3i) -> vec3i {
    let opposite = FILLED - 1 - cell;
    let folded = min(cell, opposite);
    let half_turned = earlier(cell.xy, opposite.xy);
    let least = min(min(folded.x, folded.y), folded.z);
    let most = max(max(folded.x, folded.y), folded.z);
    return array(
        cell,
        vec3i(half_turned, cell.z),
        vec3i(earlier(half_turned, earlier(vec2i(opposite.y, cell.x), vec2i(cell.y, opposite.x))), cell.z),
        vec3i(folded.x, cell.yz),
        folded,
        vec3i(most, folded.x + folded.y + folded.z - least - most, least),
    )[SYMMETRY];
}

fn is_filled(cell: vec3i) -> bool {
    let halves = 2 * cell + 1 - FILLED;
    const diameter = min(min(FILLED.x, FILLED.y), FILLED.z) * 7 / 8;
    return all(abs(halves) < FILLED) & ((BALL == 0u) | (dot(halves, halves) <= diameter * diameter));
}

fn row_at(start: vec3i) -> u32 {
    var row = 0u;
    if SYMMETRY == C1 {
        row = soup_word(start);
    }
    for (var x = 0u; x < select(32u, 0u, SYMMETRY == C1 && BALL == 0u); x++) {
        let cell = start + vec3i(i32(x), 0, 0) - (SIDES - FILLED) / 2;
        if SYMMETRY != C1 {
            let source = original(cell);
            row |= ((soup_word(source) >> u32(source.x & 31)) & 1u) << x;
        }
        row &= ~(u32(!is_filled(cell)) << x);
    }
    return row;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    let block = vec3u(index % BLOCKS.x, index / BLOCKS.x % BLOCKS.y, fill.first_layer + index / (BLOCKS.x * BLOCKS.y));
    var rows = vec4u();
    for (var y = 0u; y < 4; y++) { // unroll
        rows[y] = row_at(vec3i(block * vec3u(32u, 4u, 1u) + vec3u(0u, y, 0u)));
    }
    if block.z < DEPTH {
        textureStore(cells, block.xy, block.z, without_padding(rows, block));
    }
}
