// Fills a rectangle with soup. The result is a released format: a seed must give these cells for ever.

struct Fill {
    // The rectangle, in cells of the grid.
    start: vec2i,
    end: vec2i,
    // Where the soup's own top left lies.
    origin: vec2i,
    unused: vec2u,
    // The blocks of this dispatch; `destination` holds just these.
    first_block: vec2i,
    blocks: vec2i,
    seed: vec2u,
    // In 65,536ths.
    density: u32,
    plane: i32,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage> fill: Fill;
@group(0) @binding(2) var source: texture_2d<u32>;
@group(0) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

// The constants are those of Chris Wellons's lowbias32.
fn scramble(value: vec4u) -> vec4u {
    var x = (value ^ (value >> vec4u(16u))) * 0x7feb352du;
    x = (x ^ (x >> vec4u(15u))) * 0x846ca68bu;
    return x ^ (x >> vec4u(16u));
}

// Compares a random 16-bit number with the density for each cell, a binary digit at a time from the lowest.
fn soup_rows(column: i32, y: vec4i) -> vec4u {
    let row_key = scramble(scramble(vec4u(fill.seed.x)) + vec4u(y));
    let column_key = scramble(scramble(vec4u(fill.seed.y ^ 0x9e3779b9u)) + u32(column));
    var below = vec4u(select(0u, ALL, fill.density > 0xffffu));
    for (var place = countTrailingZeros(fill.density); place < 16u; place++) {
        let zero_digits = scramble(scramble(row_key + place) ^ column_key);
        below = select(below & zero_digits, below | zero_digits, ((fill.density >> place) & 1u) == 1u);
    }
    return below;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(invocation(id, 64u));
    let place = vec2i(index % fill.blocks.x, index / fill.blocks.x);
    if place.y >= fill.blocks.y {
        return;
    }
    let block = fill.first_block + place;
    let corner = block * BLOCK - fill.origin;
    let y = corner.y + vec4i(0, 1, 2, 3);
    let shift = vec4u(u32(corner.x & 31));
    var soup = soup_rows(corner.x >> 5u, y) >> shift;
    if shift.x != 0u {
        soup |= soup_rows((corner.x >> 5u) + 1, y) << (32u - shift);
    }
    let mask = rect_mask(block, fill.start, fill.end);
    textureStore(destination, place, (soup & mask) | (load_block(source, grid, block, fill.plane) & ~mask));
}
