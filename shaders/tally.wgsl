// The bookkeeping around wake.wgsl, on one invocation.

@group(0) @binding(0) var<storage, read_write> awake: TileList;
@group(0) @binding(1) var<storage, read_write> workgroups: array<u32, 3>;

@compute @workgroup_size(1)
fn main() {
    if CLEARS == 1u {
        awake.count = 0u;
    }
    let groups = (awake.count + WORKGROUP - 1u) / WORKGROUP;
    workgroups = array(min(groups, GROUPS_IN_ROW), (groups + GROUPS_IN_ROW - 1u) / GROUPS_IN_ROW, 1u);
}
