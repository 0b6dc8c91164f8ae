// One generation of a three-dimensional rule. An invocation takes a tile of blocks upwards through LAYERS layers, and
// sums each layer once for the three that see it. BELOW, LEVEL and ABOVE have a bit for each neighbour in a layer.

// x is the first layer to step.
@group(0) @binding(0) var<uniform> band: vec4u;
@group(0) @binding(1) var cells: texture_2d_array<u32>;
@group(0) @binding(2) var next: texture_storage_2d_array<rgba32uint, write>;

const TILES = vec2u((BLOCKS.x + ACROSS - 1u) / ACROSS, (BLOCKS.y + DOWN - 1u) / DOWN);
const LAST_BIT = (WIDTH - 1u) % 32u;
const LAST_ROW = (HEIGHT - 1u) % 4u;

// A count for each cell of a block, with the lowest bits first.
alias Counts = array<vec4u, 5>;

// The cells to the west, the cells themselves, and those to the east.
alias Sides = array<vec4u, 3>;

fn spread(bit: u32) -> vec4u {
    return vec4u(0u - (bit & 1u));
}

fn carried(a: vec4u, b: vec4u, c: vec4u) -> vec4u {
    return (a & b) | ((a ^ b) & c);
}

fn add(first: Counts, second: Counts) -> Counts {
    var sum: Counts;
    var carry = vec4u();
    for (var i = 0u; i < 5; i++) { // unroll
        sum[i] = first[i] ^ second[i] ^ carry;
        carry = carried(first[i], second[i], carry);
    }
    return sum;
}

fn layer_sum(rows: array<Sides, 3>, mask: u32) -> Counts {
    var ones: Sides;
    var twos: Sides;
    for (var y = 0u; y < 3; y++) { // unroll
        let west = rows[y][0] & spread(mask >> (3u * y));
        let middle = rows[y][1] & spread(mask >> (3u * y + 1u));
        let east = rows[y][2] & spread(mask >> (3u * y + 2u));
        ones[y] = west ^ middle ^ east;
        twos[y] = carried(west, middle, east);
    }
    let two = carried(ones[0], ones[1], ones[2]);
    let other_two = twos[0] ^ twos[1] ^ twos[2];
    let four = carried(twos[0], twos[1], twos[2]);
    let other_four = two & other_two;
    return Counts(ones[0] ^ ones[1] ^ ones[2], two ^ other_two, four ^ other_four, four & other_four, vec4u());
}

// The compiler folds most of this tree away.
fn is_among(counts: Counts, wanted: u32) -> vec4u {
    var nodes: array<vec4u, 64>;
    for (var i = 0u; i < 32; i++) { // unroll
        nodes[32u + i] = spread(wanted >> i);
    }
    for (var i = 0u; i < 31; i++) { // unroll
        const node = 31u - i;
        nodes[node] = nodes[2u * node] ^ ((nodes[2u * node] ^ nodes[2u * node + 1u]) & counts[4u - firstLeadingBit(node)]);
    }
    return nodes[1];
}

// `after` is one more than the block's place, which may be just outside the grid.
fn living_at(after: vec3u) -> vec4u {
    let block = (after + BLOCKS - 1u) % BLOCKS;
    var alive = textureLoad(cells, block.xy, block.z, 0);
    for (var p = 0u; p < PLANES; p++) { // unroll
        if p > 0u {
            alive &= ~textureLoad(cells, texel_in_space(block, p), block.z, 0);
        }
    }
    return alive & spread(WRAPS | u32(all(block + 1u == after)));
}

fn store(block: vec3u, alive: vec4u, counts: Counts) {
    let thrives = without_padding((alive & is_among(counts, SURVIVAL)) | (~alive & is_among(counts, BIRTH)), block);
    var planes: array<vec4u, PLANES>;
    for (var p = 0u; p < PLANES; p++) { // unroll
        planes[p] = textureLoad(cells, texel_in_space(block, p), block.z, 0);
    }
    for (var y = 0u; y < 4; y++) { // unroll
        var states: States;
        for (var p = 0u; p < PLANES; p++) { // unroll
            states[p] = planes[p][y];
        }
        states = age(states, thrives[y]);
        for (var p = 0u; p < PLANES; p++) { // unroll
            planes[p][y] = states[p];
        }
    }
    for (var p = 0u; p < PLANES; p++) { // unroll
        textureStore(next, texel_in_space(block, p), block.z, planes[p]);
    }
}

// The rows above a block's own, its own, and those below. The grid's last block may be short.
fn rows_around(above: Sides, own: Sides, below: Sides, row: u32) -> array<Sides, 3> {
    var rows = array(own, own, own);
    for (var x = 0u; x < 3; x++) { // unroll
        rows[0][x] = vec4u(select(above[x].w, above[x][LAST_ROW], row == 0u), own[x].xyz);
        rows[2][x] = vec4u(own[x].yzw, below[x].x);
        rows[2][x][LAST_ROW] = select(rows[2][x][LAST_ROW], below[x].x, row == BLOCKS.y - 1u);
    }
    return rows;
}

fn sides_of(west: vec4u, own: vec4u, east: vec4u, column: u32) -> Sides {
    let from_west = (west >> vec4u(select(31u, LAST_BIT, column == 0u))) & vec4u(1u);
    let from_east = (east & vec4u(1u)) << vec4u(select(31u, LAST_BIT, column == BLOCKS.x - 1u));
    return Sides((own << vec4u(1u)) | from_west, own, (own >> vec4u(1u)) | from_east);
}

// What a block carries up from one layer to the next.
struct Column {
    alive: vec4u,
    // What the last layer gives to the one above it.
    given: Counts,
    // The last layer's counts, but for the layer above it.
    partial: Counts,
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 32u);
    let corner = vec2u(index % TILES.x * ACROSS, index / TILES.x % TILES.y * DOWN);
    let first = band.x + index / (TILES.x * TILES.y) * LAYERS;
    var columns: array<array<Column, ACROSS>, DOWN>;
    for (var after = first; after < min(first + LAYERS, DEPTH) + 2u; after++) {
        var sides: array<array<Sides, ACROSS>, DOWN_WITH_HALO>;
        for (var y = 0u; y < DOWN_WITH_HALO; y++) { // unroll
            var row: array<vec4u, ACROSS_WITH_HALO>;
            for (var x = 0u; x < ACROSS_WITH_HALO; x++) { // unroll
                row[x] = living_at(vec3u(corner + vec2u(x, y), after));
            }
            for (var x = 0u; x < ACROSS; x++) { // unroll
                sides[y][x] = sides_of(row[x], row[x + 1u], row[x + 2u], corner.x + x);
            }
        }
        for (var y = 0u; y < DOWN; y++) { // unroll
            for (var x = 0u; x < ACROSS; x++) { // unroll
                let rows = rows_around(sides[y][x], sides[y + 1u][x], sides[y + 2u][x], corner.y + y);
                let column = columns[y][x];
                let block = vec3u(corner + vec2u(x, y), after - 2u);
                if (after >= first + 2u) & all(block < BLOCKS) {
                    store(block, column.alive, add(column.partial, layer_sum(rows, ABOVE)));
                }
                columns[y][x] = Column(rows[1][1], layer_sum(rows, BELOW), add(column.given, layer_sum(rows, LEVEL)));
            }
        }
    }
}
