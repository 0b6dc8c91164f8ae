// For each column of blocks in each layer: its population, the bits that it uses, its first and last rows in one word,
// and the square of its farthest cell's distance from the grid's middle, in half cells.

@group(0) @binding(0) var cells: texture_2d_array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<vec4u>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index >= BLOCKS.x * DEPTH {
        return;
    }
    let column = index % BLOCKS.x;
    let z = index / BLOCKS.x;
    var population = 0u;
    var bits = 0u;
    var used = vec2u(0xffffu, 0u);
    var farthest = 0;
    for (var block = 0u; block < BLOCKS.y; block++) {
        var rows = vec4u();
        for (var p = 0u; p < PLANES; p++) { // unroll
            rows |= textureLoad(cells, texel_in_space(vec3u(column, block, z), p), z, 0);
        }
        population += count_cells(rows);
        let filled = rows.x | rows.y | rows.z | rows.w;
        bits |= filled;
        for (var i = 0u; i < 4; i++) { // unroll
            used = select(used, vec2u(min(used.x, 4u * block + i), 4u * block + i), rows[i] != 0u);
        }
        // Within a block, near enough.
        let halves = 2 * vec3i(vec3u(32u * column + firstLeadingBit(filled), used.y, z)) + 1 - SIDES;
        let opposite = 2 * i32(32u * column + firstTrailingBit(filled)) + 1 - SIDES.x;
        farthest = max(farthest, i32(filled != 0u) * (max(halves.x * halves.x, opposite * opposite) + dot(halves.yz, halves.yz)));
    }
    totals[index] = vec4u(population, bits, used.x | (used.y << 16u), u32(farthest));
}
