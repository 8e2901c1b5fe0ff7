// Haze around an area, as four quads that reach from its sides to those of the view.

SHARED vec2 point;
uniform vec4 area;  // left, top, width and height

#ifdef VERTEX
in float in_side;  // above, below, left or right

void main() {
    vec2 first = area.xy, last = area.xy + area.zw;
    vec2 least = min(view.xy, first), most = max(view.xy + view.zw, last);
    vec4 quad = vec4[](
        vec4(least, most.x, first.y),
        vec4(least.x, last.y, most),
        vec4(least.x, first.y, first.x, last.y),
        vec4(last.x, first.y, most.x, last.y)
    )[int(in_side)];
    point = mix(quad.xy, quad.zw, corner);
    place(point);
}
#else
uniform sampler2D noise;
uniform float depth, seconds;
uniform vec4 color;

void main() {
    vec4 wisps = texture(noise, point / (depth * vec2(11.0, 6.5)) + vec2(0.002, 0.0) * seconds);
    float cloud = wisps.r * 0.6 + wisps.g * 0.3 + wisps.b * 0.1;
    float away = distance_outside(area, point) / depth;
    // It starts with a step, which shows where the map ends.
    float thickness = 0.3 * smoothstep(0.0, 0.04, away) + 0.7 * smoothstep(0.0, 1.0, away * (1.0 + cloud * cloud));
    float light = 0.78 + 0.22 * smoothstep(0.0, 0.8, away) + 0.42 * (cloud - 0.5);
    result = vec4(color.rgb * light, 1.0) * thickness;
}
#endif
