// Gathers the padding of a torus: first the cells that continue it, then those that come before its start.
// With them in place, the step kernels can treat every torus as a whole number of blocks.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> writes: array<BlockWrite>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index >= arrayLength(&writes) {
        return;
    }
    let plane = i32(index) % grid.planes;
    let item = i32(index) / grid.planes;

    // Items run down the padded columns, then along the padded rows.
    let whole = grid.size / BLOCK;
    let in_columns = (grid.stored.x - whole.x) * grid.stored.y;
    var block = vec2i(whole.x + item / grid.stored.y, item % grid.stored.y);
    if item >= in_columns {
        let across = max(whole.x, 1);
        block = vec2i((item - in_columns) % across, whole.y + (item - in_columns) / across);
    }

    let before_start = block >= (grid.stored + used_blocks(grid)) / 2;
    let corner = select(block, block - grid.stored, before_start) * BLOCK;
    var rows: vec4u;
    for (var r = 0u; r < 4; r++) { // unroll
        rows[r] = periodic_word(source, grid, corner + vec2i(0, i32(r)), plane);
    }
    writes[index].rows = rows;
    writes[index].texel = select(vec2i(-1), texel_of(grid, block, plane), is_own(grid, block.y));
}
