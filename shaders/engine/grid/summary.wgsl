// Adds patches up into a few thousand regions, small enough to read back each frame and to count in 32 bits.

struct Regions {
    patches: vec2i,
    count: vec2i,
    // Patches along a region's side.
    side: i32,
    unused: u32,
    unused_pair: vec2u,
}

struct Region {
    first: vec2i,
    last: vec2i,
    population: u32,
    // The rest is 0 with no heat.
    activity: u32,
    // Sums over the patches: of those that hold anything, of their fire, and of its square.
    occupied: f32,
    fire: f32,
    fire_squared: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> regions: Regions;
@group(0) @binding(1) var<storage> patches: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<Region>;
@group(0) @binding(3) var<storage> warmth: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(id.x);
    if index >= regions.count.x * regions.count.y {
        return;
    }
    let start = vec2i(index % regions.count.x, index / regions.count.x) * regions.side;
    let end = min(start + regions.side, regions.patches);
    var total = Region(vec2i(0x7fffffff), vec2i(), 0u, 0u, 0.0, 0.0, 0.0, 0.0);
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let measured = patches[y * regions.patches.x + x];
            let population = measured >> 20u;
            if population != 0u {
                let extent = vec4i((vec4u(measured) >> vec4u(0u, 5u, 10u, 15u)) & vec4u(31u));
                total.first = min(total.first, 32 * vec2i(x, y) + extent.xy);
                total.last = max(total.last, 32 * vec2i(x, y) + extent.zw);
                total.population += population;
                let heat = warmth[(y * regions.patches.x + x) * i32(HEAT)] * HEAT;
                let fire = unpack4x8unorm(heat).y;
                // A step of flame is four cells.
                total.activity += min(4u * (heat >> 24u), population);
                total.occupied += 1.0;
                total.fire += fire;
                total.fire_squared += fire * fire;
            }
        }
    }
    totals[index] = total;
}
