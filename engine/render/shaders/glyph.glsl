SHARED vec2 texel;
flat SHARED vec4 color;

#ifdef VERTEX
in float in_left, in_top, in_width, in_height, in_u, in_v;
in vec4 in_color;

void main() {
    vec2 offset = corner * vec2(in_width, in_height);
    place(vec2(in_left, in_top) + offset);
    texel = vec2(in_u, in_v) + offset;
    color = vec4(in_color.rgb, 1.0) * in_color.a;
}
#else
uniform sampler2D sheet;

void main() {
    result = color * texelFetch(sheet, ivec2(texel), 0).r;
}
#endif
