// Fills a rectangle with the cells that `new_rows` gives, from random.wgsl or mirror.wgsl.

struct Fill {
    // The rectangle, in cells of the grid.
    start: vec2i,
    end: vec2i,
    // Where the soup's own top left lies, and its size.
    origin: vec2i,
    size: vec2i,
    // The blocks of this dispatch; `destination` holds just these.
    first_block: vec2i,
    blocks: vec2i,
    seed: vec2u,
    // In 65,536ths.
    density: u32,
    plane: i32,
    // Live cells take the states below this.
    states: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage> fill: Fill;
@group(0) @binding(2) var source: texture_2d<u32>;
@group(0) @binding(3) var destination: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(invocation(id, 64u));
    let place = vec2i(index % fill.blocks.x, index / fill.blocks.x);
    if place.y >= fill.blocks.y {
        return;
    }
    let block = fill.first_block + place;
    let soup = new_rows(block * BLOCK - fill.origin);
    let mask = rect_mask(block, fill.start, fill.end);
    textureStore(destination, place, (soup & mask) | (load_block(source, grid, block, fill.plane) & ~mask));
}
