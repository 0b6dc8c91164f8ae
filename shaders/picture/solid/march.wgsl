// Follows a ray through bricks, striding over whatever is empty.

struct Stack {
    // The box around the cells that are shown, and the whole grid with the cells' radius about its middle.
    first: vec4f,
    end: vec4f,
    sides: vec4f,
    // The height of a layer, where a cell is 1 wide.
    thickness: f32,
    states: f32,
    // Above 0 if a cutting plane lies on the last layer, at this height.
    cut: f32,
    glow: f32,
}

@group(0) @binding(2) var<uniform> stack: Stack;
@group(0) @binding(3) var cells: texture_2d_array<u32>;
@group(0) @binding(4) var bricks: texture_2d_array<u32>;
@group(0) @binding(5) var fine_haze: texture_2d_array<f32>;
@group(0) @binding(6) var coarse_haze: texture_2d_array<f32>;
@group(0) @binding(7) var smoothly: sampler;

const MOST_STRIDES = 1200;
const MOST_SHADOW_STRIDES = 200;

struct Hit {
    is_found: bool,
    distance: f32,
    cell: vec3i,
    // 1 on the axis of the face that was met.
    face: vec3f,
}

// From the picture's space to that of the cells.
fn in_cells(place: vec3f) -> vec3f {
    return vec3f(place.xy, place.z / stack.thickness);
}

fn brick_of(cell: vec3i) -> vec4u {
    return textureLoad(bricks, cell.xy >> vec2u(3u, 2u), cell.z >> 2u, 0);
}

fn is_in(brick: vec4u, cell: vec3i) -> bool {
    return ((row_of(brick, cell.z) >> u32((cell.y & 3) * 8 + (cell.x & 7))) & 1u) == 1u;
}

fn is_inside(cell: vec3i) -> bool {
    return all(cell >= vec3i(stack.first.xyz)) & all(cell < vec3i(stack.end.xyz));
}

fn is_solid(cell: vec3i) -> bool {
    return is_inside(cell) & is_in(brick_of(cell), cell);
}

// The side of the largest empty cube of its brick that an empty cell is in.
fn empty_side(brick: vec4u, cell: vec3i) -> i32 {
    let pairs = brick.xz | brick.yw;
    let in_two = select(pairs.x, pairs.y, (cell.z & 2) != 0) & (0x0303u << u32((cell.y & 2) * 8 + (cell.x & 6)));
    let in_four = (pairs.x | pairs.y) & (0x0f0f0f0fu << u32(cell.x & 4));
    return select(select(1, 2, in_two == 0u), 4, in_four == 0u);
}

fn axis_of_least(values: vec3f) -> vec3<bool> {
    let is_x = values.x <= min(values.y, values.z);
    let is_y = !is_x & (values.y <= values.z);
    return vec3(is_x, is_y, !(is_x | is_y));
}

fn march(origin: vec3f, direction: vec3f, most_strides: i32) -> Hit {
    let ray = select(in_cells(direction), vec3f(1e-7), abs(direction) < vec3f(1e-7));
    let inverse = 1.0 / ray;
    let rises = ray > vec3f();
    let to_near = (select(stack.end.xyz, stack.first.xyz, rises) - in_cells(origin)) * inverse;
    let entry = max(max(max(to_near.x, to_near.y), to_near.z), 0.0);
    // Distances are counted from the box, where they are small and exact.
    let start = in_cells(origin) + entry * ray;
    let to_far = (select(stack.first.xyz, stack.end.xyz, rises) - start) * inverse;

    var cell = clamp(vec3i(floor(start)), vec3i(stack.first.xyz), vec3i(stack.end.xyz) - 1);
    var face = axis_of_least(-to_near);
    var distance = 0.0;
    var is_found = false;
    var strides_left = select(0, most_strides, all(to_far > vec3f()));
    while strides_left > 0 {
        let brick = brick_of(cell);
        if is_in(brick, cell) {
            is_found = true;
            break;
        }
        let clearance = i32(textureLoad(coarse_haze, cell.xy >> vec2u(4u), cell.z >> 4u, 0).g * 255.0 + 0.5);
        let side = select(empty_side(brick, cell), 16, clearance > 0);
        let margin = 16 * max(clearance - 1, 0);
        let low = (cell & vec3i(-side)) - margin;
        let high = low + side + 2 * margin;
        let to_walls = (vec3f(select(low, high, rises)) - start) * inverse;
        face = axis_of_least(to_walls);
        distance = min(min(to_walls.x, to_walls.y), to_walls.z);
        // Rounding must never take the ray back.
        let beside = clamp(vec3i(floor(start + distance * ray)), select(low, cell, rises), select(cell, high - 1, rises));
        cell = select(beside, select(low - 1, high, rises), face);
        strides_left = select(0, strides_left - 1, is_inside(cell));
    }
    return Hit(is_found, entry + distance, cell, vec3f(face));
}
