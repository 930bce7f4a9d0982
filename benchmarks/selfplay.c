/* A speed yardstick for learning: self-play actor-critic for Unchibasami on the built-in deck, in
 * plain C on one core. It is no part of the product.
 *
 *   cc -O3 -march=native -ffast-math -o selfplay selfplay.c -lm
 *   ./selfplay PLAYERS VARIANT GAMES SEED OUT.bin            learns from scratch
 *   ./selfplay PLAYERS VARIANT GAMES SEED OUT.bin FROZEN.bin learns a reply to FROZEN
 *   SEARCH=200 ./selfplay PLAYERS VARIANT GAMES SEED - FROZEN.bin   searches against FROZEN, 200 worlds a choice
 *
 * SHIFT=N adds N to every plain card, and FROM=NET.bin starts from that network.
 * VARIANT is 0 (basic), 1 (reduction) or 2 (second-double).
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef H
#define H 64
#endif
enum { G = 32, OUT = 16, PASS = 8, VALUE = 9, INPUTS = 1024, ACTIVE = 96, PILE = 29, DOUBLE = 100, TOILET = 101 };
typedef struct { float w1[INPUTS][H], w2[H + 1][G], w3[G + 1][OUT]; } __attribute__((aligned(64))) Net;
typedef struct { float h[H], g[G], p[OUT], x[ACTIVE], value; int n, legal, action, seat; short in[ACTIVE]; } __attribute__((aligned(64))) Step;
static Net net, frozen, grad, m1, m2;
static Step steps[256];
static int nsteps, players, variant, hero = -1, worlds, forced = -1, imagining, shift;
static uint64_t rng;
static float env(const char *k, float d) { return getenv(k) ? atof(getenv(k)) : d; }
static inline uint32_t next(void) {
    uint64_t z = (rng += 0x9E3779B97F4A7C15u);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u; z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return (z ^ (z >> 31)) >> 32;
}
static inline float uniform(void) { return (next() >> 8) / 16777216.f; }
static void shuffle(int *a, int n) { for (int i = n - 1; i > 0; i--) { int j = (uint64_t)next() * (i + 1) >> 32, t = a[i]; a[i] = a[j]; a[j] = t; } }

static struct Table { int pile[PILE], top, stock[5][8], drawn[5], hand[5], left[5], entry[5], score[5], sum, size, doubled, doubles, toilets, total; } t;
#define COUNT __builtin_popcount
static int worth(void) { return t.doubled ? 2 * t.size : t.sum; }
static int bucket(int v) { int a = abs(v), b = a < 7 ? a : a < 15 ? 7 + (a - 7) / 2 : a < 35 ? 11 + (a - 15) / 4 : 16; return v < 0 ? 16 - b : 16 + b; }
static int shape(int left) { return COUNT(left & 15) * 5 + COUNT(left >> 4); }
static inline void add(Step *s, int i, float x) { s->in[s->n] = i; s->x[s->n++] = x; }

static void features(Step *s, int seat, int phase) {
    int hand = t.hand[seat], low = __builtin_ctz(hand), high = 31 - __builtin_clz(hand), pile = PILE - t.top;
    int plain = pile - t.doubles - t.toilets, order[4], rivals = 0;
    s->n = 0;
    add(s, phase * 64 + low * 8 + high, 1);
    add(s, 192 + phase * 9 + t.entry[seat], 1);
    add(s, 219 + phase * 25 + shape(t.left[seat]), 1);
    add(s, 294 + phase * 33 + bucket(worth()), 1);
    add(s, 393 + pile, 1);
    add(s, 423 + t.doubled, 1); add(s, 425 + t.doubles, 1); add(s, 428 + t.toilets, 1);
    add(s, 431, worth() / 10.f); add(s, 432, plain ? (float)t.total / plain : 0); add(s, 433, pile / 15.f - 1);
    for (int c = 0; c < 8; c++) if (hand >> c & 1) add(s, 434 + c, 1); else if (t.left[seat] >> c & 1) add(s, 442 + c, .5f);
    for (int k = 1; k < players; k++) {
        int p = (seat + k) % players, i = rivals++;
        for (; i && t.score[order[i - 1]] < t.score[p]; i--) order[i] = order[i - 1];
        order[i] = p;
    }
    for (int r = 0; r < rivals; r++) {
        int p = order[r], e = t.entry[p], gap = t.score[seat] - t.score[p], at = 450 + r * 68;
        add(s, at + bucket(gap), 1); add(s, at + 33, gap / 15.f); add(s, at + 34 + e, 1); add(s, at + 43 + shape(t.left[p]), 1);
        if (phase && e == PASS) continue;
        for (int c = 0; c < 8; c++) if (t.left[p] >> c & 1)
            add(s, 722 + (phase * 2 + (e < 4)) * 8 + c, 2.f / (COUNT(t.left[p]) + 1));
        if (phase) add(s, 770 + (e % 4 > t.entry[seat] % 4) + 2 * (e % 4 == t.entry[seat] % 4), 1);
    }
}

static int decide(int seat, int phase, int legal) {
    int learns = !worlds && (hero < 0 || seat == hero);
    const Net *n = learns ? &net : &frozen;
    Step *s = &steps[nsteps];
    float h[H] = {0}, g[G], o[OUT], top = -1e9, sum = 0;
    features(s, seat, phase);
    for (int k = 0; k < s->n; k++) for (int j = 0; j < H; j++) h[j] += s->x[k] * n->w1[s->in[k]][j];
    for (int j = 0; j < H; j++) s->h[j] = fmaxf(h[j], 0);
    memcpy(g, n->w2[H], sizeof g); memcpy(o, n->w3[G], sizeof o);
    for (int i = 0; i < H; i++) for (int j = 0; j < G; j++) g[j] += s->h[i] * n->w2[i][j];
    for (int j = 0; j < G; j++) s->g[j] = fmaxf(g[j], 0);
    for (int i = 0; i < G; i++) for (int j = 0; j < OUT; j++) o[j] += s->g[i] * n->w3[i][j];
    for (int a = 0; a <= PASS; a++) if (legal >> a & 1) top = fmaxf(top, o[a]);
    for (int a = 0; a <= PASS; a++) sum += s->p[a] = legal >> a & 1 ? expf(fmaxf(o[a] - top, -20)) : 0;
    float u = uniform();
    s->action = -1;
    for (int a = 0; a <= PASS; a++) if ((u -= s->p[a] /= sum) < 0 && s->action < 0) s->action = a;
    if (s->action < 0) s->action = PASS;
    s->value = o[VALUE], s->legal = legal, s->seat = seat;
    nsteps += learns;
    return s->action;
}

static int can_enter(int p) { return COUNT(t.left[p]) > 2 || (COUNT(t.left[p]) == 2 && COUNT(t.left[p] & 15) != 1); }
static int on_table(void) { for (int p = 0; p < players; p++) if (t.entry[p] != PASS) return 1; return 0; }
static void clear_table(void) { for (int p = 0; p < 5; p++) t.entry[p] = PASS; }
static int settle(void) {
    int flushed = 0;
    for (; t.top < PILE && t.pile[t.top] >= DOUBLE; t.top++)
        if (t.pile[t.top] == DOUBLE) t.doubles--, t.doubled = !(variant == 2 && t.doubled);
        else t.toilets--, t.sum = t.size = t.doubled = 0, clear_table(), flushed = 1;
    return flushed;
}
static int flip(void) {
    if (t.top < PILE) { int v = t.pile[t.top++]; t.sum += v, t.size += abs(v), t.total -= v; }
    return !settle() && (on_table() || PILE - t.top > 1);
}
static void finish(int phase, float *share);
/* Deals the unseen cards afresh, and plays each choice out with the frozen policy in every seat. */
static int search(int phase, int legal) {
    struct Table real = t;
    float won[9] = {0}, share[5];
    int best = PASS;
    imagining = 1;
    for (int w = 0; w < worlds; w++) {
        t = real;
        do shuffle(t.pile + t.top, PILE - t.top); while (t.top < PILE && t.pile[t.top] >= DOUBLE);
        for (int p = 0; p < players; p++) {
            int cards[8], n = 0;
            for (int c = 0; c < 8; c++) if ((t.left[p] & ~(p == hero ? t.hand[p] : 0)) >> c & 1) cards[n++] = c;
            if (n > 1) shuffle(cards, n);
            if (p != hero) for (t.hand[p] = 0; n && COUNT(t.hand[p]) < 2;) t.hand[p] |= 1 << cards[--n];
            for (int i = 0; i < n; i++) t.stock[p][8 - n + i] = cards[i];
        }
        struct Table world = t;
        uint64_t stream = rng;
        for (int a = 0; a <= PASS; a++) if (legal >> a & 1) t = world, rng = stream, forced = a, finish(phase, share), won[a] += share[hero];
        rng = stream + 0x51ED270B1ull * next();
    }
    t = real, imagining = 0;
    int usual = decide(hero, phase, legal);
    for (int a = 0; a <= PASS; a++) if (legal >> a & 1 && won[a] > won[best]) best = a;
    return won[best] - won[usual] > .3f * sqrtf(worlds) ? best : usual;
}
static void ask(int phase, int *played) {
    for (int p = 0; p < players; p++) {
        int cards = phase == 0 ? (can_enter(p) ? t.hand[p] : 0) : t.entry[p] == PASS ? 0 : phase == 2 ? t.hand[p] : t.entry[p] >= 4 ? t.hand[p] & 15 : 0;
        if (!cards) played[p] = PASS;
        else if (p == hero && forced >= 0) played[p] = forced, forced = -1;
        else played[p] = (p == hero && worlds && !imagining ? search(phase, cards | 1 << PASS) : decide(p, phase, cards | 1 << PASS));
    }
    for (int p = 0; p < players; p++) if (played[p] != PASS) {
        t.hand[p] ^= 1 << played[p], t.left[p] ^= 1 << played[p];
        if (t.drawn[p] < 8) t.hand[p] |= 1 << t.stock[p][t.drawn[p]++];
        if (phase < 2) t.entry[p] = played[p];
    }
}
static int untied(const int *card, int highest) {
    int count[4] = {0}, seat[4];
    for (int p = 0; p < players; p++) if (card[p] != PASS) count[card[p] & 3]++, seat[card[p] & 3] = p;
    for (int i = 0; i < 4; i++) if (count[highest ? 3 - i : i] == 1) return seat[highest ? 3 - i : i];
    return -1;
}
static void play(float *share) {
    static const int DECK[PILE] = {-5, -4, -3, -3, -2, -2, -1, -1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, DOUBLE, DOUBLE, TOILET, TOILET};
    static const int FACES[4] = {2, -1, 3, -1};
    memset(&t, 0, sizeof t); memcpy(t.pile, DECK, sizeof DECK); nsteps = 0;
    if (variant == 1) memcpy(t.pile + 25, FACES, sizeof FACES); else t.doubles = t.toilets = 2;
    for (int i = 0; i < PILE; i++) if (t.pile[i] < DOUBLE) t.total += t.pile[i] += shift;
    shuffle(t.pile, PILE); clear_table();
    for (int p = 0; p < players; p++) {
        for (int c = 0; c < 8; c++) t.stock[p][c] = c;
        shuffle(t.stock[p], 8);
        t.hand[p] = 1 << t.stock[p][0] | 1 << t.stock[p][1], t.drawn[p] = 2, t.left[p] = 255;
    }
    settle();
    finish(-1, share);
}
/* Plays on from a phase of the round, or from between rounds. */
static void finish(int phase, float *share) {
    static const int BONUS[3][3] = {{0}, {2, 1}, {10, 5, 0}};
    for (;; phase = -1) {
        int anyone = 0, played[5], valid = 0;
        for (int p = 0; p < players; p++) anyone |= can_enter(p);
        if (phase < 0 && (!anyone || PILE - t.top <= 1)) break;
        if (phase < 0 && (!flip() || !flip() || !flip())) continue;
        if (phase < 1 && (ask(0, played), !flip())) continue;
        if (phase < 2 && (ask(1, played), !flip())) continue;
        ask(2, played);
        for (int p = 0; p < players; p++) if (played[p] != PASS && (played[p] < 4) == (t.entry[p] < 4)) valid = 1; else played[p] = PASS;
        int taker = valid ? untied(played, 0) : untied(t.entry, 1);
        if (taker >= 0) t.score[taker] += worth(), t.sum = t.size = t.doubled = 0;
        clear_table();
    }
    int best = -999, tied = 0;
    for (int p = 0; p < players; p++) { if (COUNT(t.left[p]) <= 2) t.score[p] += BONUS[COUNT(t.left[p])][COUNT(t.left[p] & 15)]; if (t.score[p] > best) best = t.score[p]; }
    for (int p = 0; p < players; p++) tied += t.score[p] == best;
    for (int p = 0; p < players; p++) share[p] = (float)(t.score[p] == best) / tied;
}

static void backward(const float *share, float entropy, float lambda) {
    float target[5];
    memcpy(target, share, sizeof target);
    for (Step *s = steps + nsteps - 1; s >= steps; s--) {
        float advantage = target[s->seat] - s->value, o[OUT] = {0}, g[G], h[H], logs[9], mean = 0;
        target[s->seat] = s->value + lambda * advantage;
        for (int a = 0; a <= PASS; a++) if (s->legal >> a & 1) mean += s->p[a] * (logs[a] = logf(s->p[a]));
        for (int a = 0; a <= PASS; a++) if (s->legal >> a & 1) o[a] = advantage * ((a == s->action) - s->p[a]) - entropy * s->p[a] * (logs[a] - mean);
        o[VALUE] = advantage;
        for (int i = 0; i < G; i++) { float d = 0; for (int j = 0; j < OUT; j++) d += o[j] * net.w3[i][j], grad.w3[i][j] += s->g[i] * o[j]; g[i] = s->g[i] > 0 ? d : 0; }
        for (int i = 0; i < H; i++) { float d = 0; for (int j = 0; j < G; j++) d += g[j] * net.w2[i][j], grad.w2[i][j] += s->h[i] * g[j]; h[i] = s->h[i] > 0 ? d : 0; }
        for (int j = 0; j < OUT; j++) grad.w3[G][j] += o[j];
        for (int j = 0; j < G; j++) grad.w2[H][j] += g[j];
        for (int k = 0; k < s->n; k++) for (int j = 0; j < H; j++) grad.w1[s->in[k]][j] += s->x[k] * h[j];
    }
}

static void adam(float rate, int step) {
    float *w = (float *)&net, *g = (float *)&grad, *a = (float *)&m1, *b = (float *)&m2;
    rate *= sqrtf(1 - powf(.99f, step)) / (1 - powf(.9f, step));
    for (size_t i = 0; i < sizeof net / 4; i++) {
        a[i] = .9f * a[i] + .1f * g[i], b[i] = .99f * b[i] + .01f * g[i] * g[i];
        w[i] += rate * a[i] / (sqrtf(b[i]) + 1e-2f), g[i] = 0;
    }
}

static void load(Net *n, const char *path) { FILE *f = fopen(path, "rb"); if (!f || !fread(n, sizeof *n, 1, f)) exit(2); fclose(f); }

int main(int argc, char **argv) {
    players = atoi(argv[1]), variant = atoi(argv[2]), rng = atol(argv[4]), shift = env("SHIFT", 0);
    int reply = argc > 6, warm = reply || getenv("FROM"), batch = env("BATCH", 128), rounds = atof(argv[3]) / batch;
    float rate = env("RATE", warm ? 1e-3 : 3e-3), first = env("FIRST", warm ? .01 : .04), last = env("LAST", reply ? .0005 : .003), lambda = env("LAMBDA", .6), share[5];
    for (size_t i = 0; i < sizeof net / 4; i++) ((float *)&net)[i] = (uniform() - .5f) * (i < INPUTS * H ? .3f : i < INPUTS * H + (H + 1) * G ? .4f : .02f);
    if (getenv("FROM")) load(&net, getenv("FROM"));
    if (reply) load(&frozen, argv[6]), net = frozen;
    if ((worlds = env("SEARCH", 0))) {
        double won = 0, games = atof(argv[3]);
        for (int k = 0; k < games; k++) hero = k % players, play(share), won += share[hero];
        return !printf("search wins %.4f +-%.4f\n", won / games, 2 * sqrt(won / games * (1 - won / games) / games));
    }
    for (int r = 0; r < rounds; r++) {
        float done = (float)r / rounds;
        for (int k = 0; k < batch; k++) hero = reply ? k % players : -1, play(share), backward(share, first * powf(last / first, done), lambda);
        adam(rate * (1.01f - done), r + 1);
    }
    printf("%d players, variant %d, %s games, %.0f CPU s", players, variant, argv[3], (double)clock() / CLOCKS_PER_SEC);
    if (reply) {
        double won = 0;
        for (int k = 0; k < 200000; k++) hero = k % players, play(share), won += share[hero];
        printf(": the reply wins %.4f", won / 200000);
    }
    puts("");
    fwrite(&net, sizeof net, 1, fopen(argv[5], "wb"));
}
