// Gathers up to 32 new rows of a one-dimensional rule, as one write for each block.
//
// An invocation takes the newest row's word and the two beside it, which is all that 32 generations can depend on.

struct Line {
    number: u32,
    // The newest row, and how many to add under it.
    row: i32,
    generations: i32,
    // On the open plane a stored cell means "differs from the background", which odd rules change.
    follows_background: u32,
    background: u32,
    block_rows: u32,
    unused: vec2u,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage> line: Line;
@group(0) @binding(2) var source: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> writes: array<BlockWrite>;

fn apply_rule(west: vec4u, centre: vec4u, east: vec4u) -> vec4u {
    var next = vec4u();
    for (var i = 0u; i < 8; i++) { // unroll
        let matches = select(~west, west, (i & 4u) != 0u) & select(~centre, centre, (i & 2u) != 0u)
            & select(~east, east, (i & 1u) != 0u);
        next |= select(vec4u(), matches, ((line.number >> i) & 1u) == 1u);
    }
    return next;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index >= arrayLength(&writes) {
        return;
    }
    let column = i32(index / line.block_rows);
    let block = vec2i(column, (line.row + 1) / 4 + i32(index % line.block_rows));

    // x, y and z are the three words; w is the background.
    var words = vec4u();
    var inside = vec4u(ALL);
    for (var w = 0u; w < 3; w++) { // unroll
        let x = 32 * (column + i32(w) - 1);
        words[w] = periodic_word(source, grid, vec2i(x, line.row), 0);
        inside[w] = select(low_bits(grid.size.x - x) & ~low_bits(-x), ALL, grid.wraps != 0u);
    }
    words = (words ^ vec4u(line.background)) & inside;

    var rows = vec4u();
    var mask = vec4u();
    for (var generation = 1; generation <= line.generations; generation++) {
        let west = (words << vec4u(1u)) | (words.wxyw >> vec4u(31u));
        let east = (words >> vec4u(1u)) | (words.yzww << vec4u(31u));
        words = apply_rule(west, words, east) & inside;
        let here = 4 * block.y + vec4i(0, 1, 2, 3) == vec4i(line.row + generation);
        rows = select(rows, vec4u(words.y ^ (words.w & line.follows_background)), here);
        mask = select(mask, vec4u(ALL), here);
    }
    writes[index] = BlockWrite(rows, mask, texel_of(grid, block, 0), vec2u());
}
