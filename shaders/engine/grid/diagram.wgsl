// Follows a rule's decision diagram for the four cells in a column of a block. `INPUTS` is generated from the rule.

@group(0) @binding(DIAGRAM_BINDING) var<storage> diagram: array<u32>;

// The states of a column, from the row above a block to the row below it.
struct Strip {
    above: vec4u,
    level: vec4u,
    below: vec4u,
}

fn strip_of(top: u32, level: vec4u, bottom: u32) -> Strip {
    return Strip(vec4u(top, level.xyz), level, vec4u(level.yzw, bottom));
}

fn next_states(root: u32, west: Strip, middle: Strip, east: Strip) -> vec4u {
    let around = array(
        west.above, middle.above, east.above,
        west.level, middle.level, east.level,
        west.below, middle.below, east.below,
    );
    var node = vec4u(root);
    for (var i = 0u; i < INPUT_COUNT; i++) { // unroll
        let at = node + around[(INPUTS[i / 8u] >> (4u * (i % 8u))) & 15u];
        node = vec4u(diagram[at.x], diagram[at.y], diagram[at.z], diagram[at.w]);
    }
    return node;
}
