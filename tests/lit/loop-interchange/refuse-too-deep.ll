; RUN: opt -disable-output -passes='loop-interchange<force>' -pass-remarks=. -pass-remarks-missed=. %s 2>&1 \
; RUN:   | FileCheck %s
; Eleven levels are more than one region may have.

; CHECK: Loops not interchanged. %a.loop: the region is past the limits

define void @f(i64 %n) {
entry:
  br label %a.loop

a.loop:
  %a = phi i64 [ 0, %entry ], [ %a.next, %b.done ]
  br label %b.loop

b.loop:
  %b = phi i64 [ 0, %a.loop ], [ %b.next, %c.done ]
  br label %c.loop

c.loop:
  %c = phi i64 [ 0, %b.loop ], [ %c.next, %d.done ]
  br label %d.loop

d.loop:
  %d = phi i64 [ 0, %c.loop ], [ %d.next, %e.done ]
  br label %e.loop

e.loop:
  %e = phi i64 [ 0, %d.loop ], [ %e.next, %f.done ]
  br label %f.loop

f.loop:
  %f = phi i64 [ 0, %e.loop ], [ %f.next, %g.done ]
  br label %g.loop

g.loop:
  %g = phi i64 [ 0, %f.loop ], [ %g.next, %h.done ]
  br label %h.loop

h.loop:
  %h = phi i64 [ 0, %g.loop ], [ %h.next, %i.done ]
  br label %i.loop

i.loop:
  %i = phi i64 [ 0, %h.loop ], [ %i.next, %j.done ]
  br label %j.loop

j.loop:
  %j = phi i64 [ 0, %i.loop ], [ %j.next, %k.done ]
  br label %k.loop

k.loop:
  %k = phi i64 [ 0, %j.loop ], [ %k.next, %k.loop ]
  %k.next = add nsw i64 %k, 1
  %k.more = icmp slt i64 %k.next, %n
  br i1 %k.more, label %k.loop, label %k.done

k.done:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %j.loop, label %j.done

j.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %i.loop, label %i.done

i.done:
  %h.next = add nsw i64 %h, 1
  %h.more = icmp slt i64 %h.next, %n
  br i1 %h.more, label %h.loop, label %h.done

h.done:
  %g.next = add nsw i64 %g, 1
  %g.more = icmp slt i64 %g.next, %n
  br i1 %g.more, label %g.loop, label %g.done

g.done:
  %f.next = add nsw i64 %f, 1
  %f.more = icmp slt i64 %f.next, %n
  br i1 %f.more, label %f.loop, label %f.done

f.done:
  %e.next = add nsw i64 %e, 1
  %e.more = icmp slt i64 %e.next, %n
  br i1 %e.more, label %e.loop, label %e.done

e.done:
  %d.next = add nsw i64 %d, 1
  %d.more = icmp slt i64 %d.next, %n
  br i1 %d.more, label %d.loop, label %d.done

d.done:
  %c.next = add nsw i64 %c, 1
  %c.more = icmp slt i64 %c.next, %n
  br i1 %c.more, label %c.loop, label %c.done

c.done:
  %b.next = add nsw i64 %b, 1
  %b.more = icmp slt i64 %b.next, %n
  br i1 %b.more, label %b.loop, label %b.done

b.done:
  %a.next = add nsw i64 %a, 1
  %a.more = icmp slt i64 %a.next, %n
  br i1 %a.more, label %a.loop, label %a.done

a.done:
  ret void
}
