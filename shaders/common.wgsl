// Shared by every shader: how cells lie in a grid texture.
//
// A texel is a block of 32×4 cells, one word a row, the leftmost cell in bit 0. Bit planes lie side by side.
// A tall grid is cut into slabs, a texture each, with ghosts of the rows above and below. A shader sees one slab.
// A torus whose side is no multiple of the block has padding, which seam.wgsl fills with the cells from over the seam.
//
// No branch or loop may depend on uniforms alone: Mesa 22's software driver then compiles the shader anew at every
// dispatch, and leaks it. Use `&` for `&&` there, or bind the parameters as storage.

const BLOCK = vec2i(32, 4);
const ALL = 0xffffffffu;
// Dispatches fold into rows of this many workgroups, to stay under the limit on one axis.
const GROUPS_IN_ROW = 4096u;

struct Grid {
    // In cells.
    size: vec2i,
    // Blocks in one plane, padding included.
    stored: vec2i,
    // The first row of blocks that this slab holds in its own right, and the one after its last.
    own: vec2i,
    planes: i32,
    wraps: u32,
    // The row of blocks at the top of its texture.
    top: i32,
    unused: u32,
    unused_pair: vec2u,
}

// A block on its way into the grid texture.
struct BlockWrite {
    rows: vec4u,
    mask: vec4u,
    texel: vec2i,
    unused: vec2u,
}

fn invocation(id: vec3u, workgroup: u32) -> u32 {
    return id.x + id.y * GROUPS_IN_ROW * workgroup;
}

// WGSL's % is not reliable for negative numbers on every backend.
fn modulo(value: i32, period: i32) -> i32 {
    let rest = i32(u32(select(value, -1 - value, value < 0)) % u32(period));
    return select(rest, period - 1 - rest, value < 0);
}

fn low_bits(count: i32) -> u32 {
    return select((1u << u32(clamp(count, 0, 31))) - 1u, ALL, count >= 32);
}

// The cells of a block that lie in start..end.
fn rect_mask(block: vec2i, start: vec2i, end: vec2i) -> vec4u {
    let corner = block * BLOCK;
    let columns = low_bits(end.x - corner.x) & ~low_bits(start.x - corner.x);
    let y = corner.y + vec4i(0, 1, 2, 3);
    return select(vec4u(), vec4u(columns), (y >= vec4i(start.y)) & (y < vec4i(end.y)));
}

fn used_blocks(grid: Grid) -> vec2i {
    return (grid.size + BLOCK - 1) / BLOCK;
}

fn texel_of(grid: Grid, block: vec2i, plane: i32) -> vec2i {
    let row = block.y - grid.top;
    let laps = i32(row < 0) - i32(row >= grid.stored.y);
    return vec2i(block.x + plane * grid.stored.x, row + laps * grid.stored.y);
}

fn is_own(grid: Grid, block_row: i32) -> bool {
    return (block_row >= grid.own.x) & (block_row < grid.own.y);
}

// A block without its padding; empty outside the grid.
fn load_block(cells: texture_2d<u32>, grid: Grid, block: vec2i, plane: i32) -> vec4u {
    let texel = texel_of(grid, clamp(block, vec2i(), grid.stored - 1), plane);
    return textureLoad(cells, texel, 0) & rect_mask(block, vec2i(), grid.size);
}

fn row_of(rows: vec4u, y: i32) -> u32 {
    let pair = select(rows.xy, rows.zw, (y & 2) != 0);
    return select(pair.x, pair.y, (y & 1) != 0);
}

// 32 cells starting `shift` (0 to 31) into `left`.
fn funnel(left: u32, right: u32, shift: u32) -> u32 {
    return (left >> shift) | ((right << 1u) << (31u - shift));
}

fn count_cells(rows: vec4u) -> u32 {
    let counts = countOneBits(rows);
    return counts.x + counts.y + counts.z + counts.w;
}

// The constants are those of Chris Wellons's lowbias32.
fn scramble(value: vec4u) -> vec4u {
    var x = (value ^ (value >> vec4u(16u))) * 0x7feb352du;
    x = (x ^ (x >> vec4u(15u))) * 0x846ca68bu;
    return x ^ (x >> vec4u(16u));
}
