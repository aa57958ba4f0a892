#!/usr/bin/perl
# A duel bot with no network code: patternhall bridge -- perl line_bot.pl
use strict;
use JSON::PP;
$| = 1;    # Flush each line.

while (my $line = <STDIN>) {
    my $update = decode_json($line);
    exit 3 if $update->{mode} ne 'duel';
    print encode_json(choose($update->{view})), "\n" if $update->{prompt};
}

sub choose {
    my ($view) = @_;
    if ($view->{phase} eq 'draft') {    # Take the goal with the fewest hexes.
        my @sizes = map { scalar @{ $_->{hexes} } } @{ $view->{goal_row} };
        return { type => 'pick_goal', slot => (sort { $sizes[$a] <=> $sizes[$b] } 0 .. 5)[0] };
    }
    my ($cell) = grep { !$view->{board}[$_] } 0 .. 18;
    return { type => 'place', slot => 0, cell => $cell };
}
