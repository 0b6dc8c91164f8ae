// Gathers what is on screen into the field: one texel for each bin of 2^level × 2^level cells.
//
// Bins keep their place in the world as the camera moves, which is what prevents shimmer. The field is about the
// size of the screen, and so are the ages and trails that it carries from frame to frame.

struct Field {
    first_bin: vec2i,
    // Where texel (0, 0) was in the last frame's history.
    history_shift: vec2i,
    // The part of that history that holds anything.
    history_size: vec2i,
    level: u32,
    // Generations since that history was made, up to a few.
    elapsed: f32,
    states: f32,
    torus: u32,
    unused: vec2u,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> field: Field;
@group(0) @binding(2) var<uniform> palette: Palette;
@group(0) @binding(3) var cells: texture_2d<u32>;
@group(0) @binding(4) var other_time: texture_2d<u32>;
@group(0) @binding(5) var history: texture_2d<f32>;
@group(0) @binding(6) var<storage> patches: array<vec2u>;

const AGEING = 0.06;
const TRAIL_DECAY = 0.86;

fn bin_at(texel: vec2i) -> vec2i {
    let bins = ((grid.size - 1) >> vec2u(field.level)) + 1;
    let bin = field.first_bin + texel;
    // The view holds one copy of a torus, so a bin is at most a lap out.
    let wrapped = select(select(bin, bin - bins, bin >= bins), bin + bins, bin < vec2i());
    return select(bin, wrapped, field.torus != 0u);
}

struct Block {
    occupied: vec4u,
    changed: vec4u,
    state: u32,
}

// `state` is that of the given cell.
fn block_of(cell: vec2i) -> Block {
    var block: Block;
    let at = cell >> vec2u(5u, 2u);
    for (var p = 0u; p < PLANES; p++) { // unroll
        let plane = load_block(cells, grid, at, i32(p));
        block.occupied |= plane;
        block.state |= ((row_of(plane, cell.y) >> u32(cell.x & 31)) & 1u) << p;
        if ACTIVITY == 1u {
            block.changed |= plane ^ load_block(other_time, grid, at, i32(p));
        }
    }
    return block;
}

struct Cell {
    // Alpha is 1 for a cell that is there, and 0 for a trail or nothing.
    @location(0) colour: vec4f,
    // Age (0 when dead) and trail.
    @location(1) history: vec4f,
}

@fragment
fn single_cells(@builtin(position) position: vec4f) -> Cell {
    let texel = vec2i(position.xy);
    let cell = bin_at(texel);
    let block = block_of(cell);
    let alive = block.state != 0u;

    let earlier = texel + field.history_shift;
    let is_known = all((earlier >= vec2i()) & (earlier < field.history_size));
    let past = select(vec2f(select(0.0, 0.5, alive), 0.0), textureLoad(history, max(earlier, vec2i()), 0).xy, is_known);
    let age = select(0.0, select(AGEING, min(past.x + AGEING * field.elapsed, 1.0), past.x > 0.0), alive);
    let faded = past.y * pow(TRAIL_DECAY, field.elapsed) - 0.004 * field.elapsed;
    let trail = select(max(select(faded, 1.0, past.x > 0.0 && field.elapsed > 0.0), 0.0), 0.0, alive);

    var colour = three_stops(palette.born, palette.young, palette.old, sqrt(saturate((age - AGEING) / (1.0 - AGEING))));
    var ground = mix(palette.background.rgb, palette.trail.rgb, trail);
    if PLANES > 1u {
        let decay = (f32(block.state) - 2.0) / max(field.states - 3.0, 1.0);
        let dying = three_stops(palette.dying[0], palette.dying[1], palette.dying[2], 0.1 + 0.8 * decay);
        colour = select(dying, palette.born.rgb, block.state == 1u);
        ground = palette.background.rgb;
    }
    if ACTIVITY == 1u {
        // In a fire some cells are alive at both times by chance, so a change close by counts too.
        let rows = block.changed.x | block.changed.y | block.changed.z | block.changed.w;
        let is_active = (rows & (((7u << u32(cell.x & 31)) >> 1u) | (1u << u32(cell.x & 31)))) != 0u;
        colour = select(palette.quiet.rgb, palette.glow.rgb, is_active);
        ground = palette.background.rgb;
    }
    return Cell(vec4f(select(ground, colour, alive), f32(alive)), vec4f(age, trail, 0.0, 0.0));
}

// Red is the root of the density, and green how brightly the bin glows. Neither is 0 if the bin holds any such cell.
fn shade_bin(bin: vec2i, counts: vec2u) -> vec4f {
    let side = 1 << field.level;
    let extent = vec2f(clamp(grid.size - bin * side, vec2i(1), vec2i(side)));
    let shares = vec2f(counts) / (extent.x * extent.y);
    let shades = vec2f(max(sqrt(shares.x), 0.006), 0.45 + 0.55 * saturate(sqrt(6.0 * shares.y)));
    return vec4f(select(vec2f(), shades, counts != vec2u()), 0.0, 0.0);
}

@fragment
fn small_bins(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let bin = bin_at(vec2i(position.xy));
    let start = bin << vec2u(field.level);
    let end = start + (1 << field.level);
    var counts = vec2u();
    for (var y = start.y; y < end.y; y += 4) {
        let block = block_of(vec2i(start.x, y));
        let inside = block.occupied & rect_mask(vec2i(start.x, y) >> vec2u(5u, 2u), start, end);
        counts += vec2u(count_cells(inside), count_cells(inside & block.changed));
    }
    return shade_bin(bin, counts);
}

@fragment
fn large_bins(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let bin = bin_at(vec2i(position.xy));
    let all_patches = (grid.size + 31) >> vec2u(5u);
    let start = max(bin << vec2u(field.level - 5u), vec2i());
    let end = min((bin + 1) << vec2u(field.level - 5u), all_patches);
    var counts = vec2u();
    for (var at = start; all(at < end); at = select(at + vec2i(1, 0), vec2i(start.x, at.y + 1), at.x + 1 == end.x)) {
        let measured = patches[at.y * all_patches.x + at.x].x;
        counts += vec2u(measured & 0xffffu, measured >> 16u);
    }
    return shade_bin(bin, counts);
}
