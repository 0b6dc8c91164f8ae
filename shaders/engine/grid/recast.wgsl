// Copies cells into a grid of another size or number of planes.

struct Recast {
    // The source blocks of this dispatch, and how far they move.
    first_block: vec2i,
    blocks: vec2i,
    offset: vec2i,
    // All bits set if dying cells keep their state; otherwise only state 1 carries over.
    keeps_dying: u32,
    unused: u32,
}

@group(0) @binding(0) var<storage> old_grid: Grid;
@group(0) @binding(1) var<uniform> new_grid: Grid;
@group(0) @binding(2) var<uniform> recast: Recast;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(invocation(id, 64u));
    let place = vec2i(index % recast.blocks.x, index / recast.blocks.x);
    if place.y >= recast.blocks.y {
        return;
    }
    let block = recast.first_block + place;
    var dropped = vec4u();
    for (var plane = old_grid.planes - 1; plane >= 0; plane--) {
        let rows = load_block(source, old_grid, block, plane);
        dropped |= select(vec4u(), rows & vec4u(~recast.keeps_dying), plane > 0);
        if plane < new_grid.planes {
            textureStore(destination, texel_of(new_grid, block + recast.offset, plane), rows & ~dropped);
        }
    }
}
