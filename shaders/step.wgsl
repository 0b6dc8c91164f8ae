// Steps a 3×3 rule GENERATIONS times in one reading and one writing of the grid.
//
// An invocation walks down a strip WORDS wide and pushes each row through one stage a generation. A stage remembers
// only its last two rows, in registers, and passes on the row between them, so output lags input by a row a stage.
// One more word holds 16 cells from each side and closes the strip into a ring:
//
//     word 0 | word 1 | ... | 16 cells to the east, 16 cells to the west | (word 0 again)
//                                                  ^ wrong cells spread from here, one a generation
//
// `rule_even` and `rule_odd` are generated from the rule.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

const HALO_BLOCKS = i32(GENERATIONS + 3u) / 4;

struct Sum {
    low: u32,
    high: u32,
}

// 32 cells and their neighbours in the row. The compiler drops whatever a rule leaves unused.
struct Row {
    west: u32,
    centre: u32,
    east: u32,
    sum: Sum,
}

struct Stage {
    above: Row,
    middle: Row,
    states: States,
}

// The eight neighbours number ones + 2 twos + 4 (carried_four + fours).
struct Count {
    ones: u32,
    twos: u32,
    carried_four: u32,
    fours: u32,
}

fn add(a: u32, b: u32, c: u32) -> Sum {
    // The carry is a bit select, which most processors do in one instruction.
    let differ = a ^ b;
    return Sum(differ ^ c, (differ & c) | (~differ & a));
}

fn make_row(left: u32, centre: u32, right: u32) -> Row {
    let west = (centre << 1u) | (left >> 31u);
    let east = (centre >> 1u) | (right << 31u);
    return Row(west, centre, east, add(west, east, centre));
}

fn count_neighbours(above: Row, middle: Row, below: Row) -> Count {
    // Taking the centre out of the sum again saves a stage from storing west and east.
    let beside_low = middle.sum.low ^ middle.centre;
    let beside_high = middle.sum.high & ~beside_low;
    let low = add(above.sum.low, below.sum.low, beside_low);
    let high = add(above.sum.high, below.sum.high, beside_high);
    return Count(low.low, low.high ^ high.low, low.high & high.low, high.high);
}

fn ring_halo(west: u32, east: u32) -> u32 {
    return (east & 0xffffu) | (west & 0xffff0000u);
}

fn column_mask(column: i32) -> u32 {
    return select(low_bits(grid.size.x - column * 32), 0u, column < 0);
}

fn row_mask(y: i32) -> u32 {
    return select(0u, ALL, u32(y) < u32(grid.size.y));
}

// Delays rows that lag by GENERATIONS until they lag by whole blocks.
fn realign(earlier: vec4u, rows: vec4u) -> vec4u {
    switch GENERATIONS % 4u {
        case 1u: { return vec4u(earlier.yzw, rows.x); }
        case 2u: { return vec4u(earlier.zw, rows.xy); }
        case 3u: { return vec4u(earlier.w, rows.xyz); }
        default: { return rows; }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = tiling.first + invocation(id, WORKGROUP);
    if index >= select(tiling.end, min(awake.count, tiling.end), tiling.listed != 0u) {
        return;
    }
    let listed = awake.tiles[select(0u, index, tiling.listed != 0u)];
    let corner = tile_position(tiling, select(index, listed, tiling.listed != 0u)) * tiling.tile;
    let used = used_blocks(grid);
    let end = min(corner.y + tiling.tile.y, used.y) + HALO_BLOCKS;

    var columns: array<i32, WORDS>;
    var inside: array<u32, RING>;
    for (var w = 0u; w < WORDS; w++) { // unroll
        columns[w] = modulo(corner.x + i32(w), grid.stored.x);
        inside[w] = column_mask(corner.x + i32(w));
    }
    let west = modulo(corner.x - 1, grid.stored.x);
    let east = modulo(corner.x + i32(WORDS), grid.stored.x);
    inside[WORDS] = ring_halo(column_mask(corner.x - 1), column_mask(corner.x + i32(WORDS)));

    var stages: array<array<Stage, RING>, GENERATIONS>;
    var earlier: array<array<vec4u, WORDS>, PLANES>;
    var stored_y = modulo(corner.y - HALO_BLOCKS, grid.stored.y);
    for (var y = corner.y - HALO_BLOCKS; y < end; y++) {
        var cells: array<array<States, 4>, RING>;
        for (var p = 0u; p < PLANES; p++) { // unroll
            var loaded: array<vec4u, RING>;
            for (var w = 0u; w < WORDS; w++) { // unroll
                loaded[w] = textureLoad(source, texel_of(grid, vec2i(columns[w], stored_y), i32(p)), 0);
            }
            let to_west = textureLoad(source, texel_of(grid, vec2i(west, stored_y), i32(p)), 0);
            let to_east = textureLoad(source, texel_of(grid, vec2i(east, stored_y), i32(p)), 0);
            for (var r = 0u; r < 4; r++) { // unroll
                loaded[WORDS][r] = ring_halo(to_west[r], to_east[r]);
                for (var w = 0u; w < RING; w++) { // unroll
                    cells[w][r][p] = loaded[w][r] & select(ALL, inside[w] & row_mask(4 * y + i32(r)), WALLS == 1u);
                }
            }
        }
        stored_y = select(stored_y + 1, 0, stored_y + 1 == grid.stored.y);

        for (var g = 0u; g < GENERATIONS; g++) { // unroll
            var alive: array<array<u32, 4>, RING>;
            for (var w = 0u; w < RING; w++) { // unroll
                for (var r = 0u; r < 4; r++) { // unroll
                    alive[w][r] = living(cells[w][r]);
                }
            }
            for (var w = 0u; w < RING; w++) { // unroll
                var stage = stages[g][w];
                for (var r = 0u; r < 4; r++) { // unroll
                    let below = make_row(alive[(w + WORDS) % RING][r], alive[w][r], alive[(w + 1u) % RING][r]);
                    var thrives: u32;
                    if (g + PARITY) % 2u == 0u {
                        thrives = rule_even(stage.above, stage.middle, below);
                    } else {
                        thrives = rule_odd(stage.above, stage.middle, below);
                    }
                    thrives &= select(ALL, inside[w] & row_mask(4 * y + i32(r) - i32(g) - 1), WALLS == 1u);
                    let next = age(stage.states, thrives);
                    stage = Stage(stage.middle, below, cells[w][r]);
                    cells[w][r] = next;
                }
                stages[g][w] = stage;
            }
        }

        for (var p = 0u; p < PLANES; p++) { // unroll
            for (var w = 0u; w < WORDS; w++) { // unroll
                let rows = vec4u(cells[w][0][p], cells[w][1][p], cells[w][2][p], cells[w][3][p]);
                let aligned = realign(earlier[p][w], rows);
                earlier[p][w] = rows;
                let block = vec2i(corner.x + i32(w), y - HALO_BLOCKS);
                if block.y >= corner.y && block.x < used.x {
                    textureStore(destination, texel_of(grid, block, i32(p)), aligned);
                }
            }
        }
    }
}
