SHARED vec2 uv;

#ifdef VERTEX
uniform float margin;  // by which it reaches past the map
in float in_left, in_top, in_width, in_height;

void main() {
    uv = corner + (2.0 * corner - 1.0) * margin / vec2(in_width, in_height);
    place(vec2(in_left, in_top) + uv * vec2(in_width, in_height));
}
#else
uniform sampler2D cover;  // how covered each tile was, in red, and is to be, in green
uniform float blend;
uniform vec4 color;

void main() {
    vec2 levels = smoothstep(0.1, 0.9, texture(cover, uv).rg);
    result = vec4(color.rgb, 1.0) * color.a * mix(levels.r, levels.g, blend);
}
#endif
