// `Block::DISPATCH` describes the members.
layout(std140) uniform gl_Dispatch { uvec4 first, omitted; } dispatch;

uvec3 dispatch_workgroup_id(uvec3 id) {
    return id + dispatch.first.xyz;
}

uvec3 dispatch_invocation_id(uvec3 id, uvec3 workgroup_size) {
    return id + dispatch.first.xyz * workgroup_size;
}

uvec3 dispatch_workgroup_count(uvec3 count) {
    return count + dispatch.omitted.xyz;
}
