SHARED vec2 point;

#ifdef VERTEX
in float in_left, in_top, in_width, in_height;

void main() {
    point = vec2(in_left, in_top) + corner * vec2(in_width, in_height);
    place(point);
}
#else
uniform sampler2D cover;  // how covered each tile was, in red, and is to be, in green
uniform vec4 area;        // left, top, width and height of the map
uniform float margin;     // past the map, beyond which all is covered
uniform float blend;
uniform vec4 color;

void main() {
    vec2 levels = smoothstep(0.1, 0.9, texture(cover, (point - area.xy) / area.zw).rg);
    float outside = smoothstep(0.0, margin + pixel, distance_outside(area, point));
    result = vec4(color.rgb, 1.0) * color.a * max(mix(levels.r, levels.g, blend), outside);
}
#endif
