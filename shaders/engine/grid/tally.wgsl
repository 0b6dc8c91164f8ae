// The bookkeeping around wake.wgsl, on one invocation.

@group(0) @binding(0) var<storage, read_write> awake: TileList;
// The sizes of two dispatches over the list: to step it, and to compare it.
@group(0) @binding(1) var<storage, read_write> workgroups: array<array<u32, 3>, 2>;
@group(0) @binding(2) var<storage> tiling: Tiling;

fn dispatch_of(invocations: u32) -> array<u32, 3> {
    let groups = (invocations + WORKGROUP - 1u) / WORKGROUP;
    return array(min(groups, GROUPS_IN_ROW), (groups + GROUPS_IN_ROW - 1u) / GROUPS_IN_ROW, 1u);
}

@compute @workgroup_size(1)
fn main() {
    if CLEARS == 1u {
        awake.count = 0u;
    }
    let teams = (awake.count * tiling.slots + tiling.stride - 1u) / tiling.stride;
    workgroups = array(dispatch_of(teams * tiling.team), dispatch_of(awake.count));
}
