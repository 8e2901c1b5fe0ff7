// The start of every shader. Each is compiled twice: with VERTEX defined, then with PIXEL.

uniform vec4 view;    // left, top, width and height of what fills the target
uniform float pixel;  // length of one pixel of the target

#ifdef VERTEX
#define SHARED out
in vec2 corner;  // of the quad, from (0, 0) to (1, 1)

void place(vec2 point) {
    gl_Position = vec4(((point - view.xy) / view.zw * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
#define SHARED in
out vec4 result;  // with premultiplied alpha

// 0 well before an edge, 1 well after it, and a straight ramp of the given width between.
float ramp(float past, float width) {
    return clamp(past / width + 0.5, 0.0, 1.0);
}

// The box is its left, top, width and height.
float distance_outside(vec4 box, vec2 point) {
    return length(max(abs(point - box.xy - box.zw / 2.0) - box.zw / 2.0, 0.0));
}
#endif
